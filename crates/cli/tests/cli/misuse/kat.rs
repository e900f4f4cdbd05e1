//! Response files that must not pass.

use expect_test::expect;
use hadamix::kat::Suite;
use hadamix::{Mode, rsp};

use crate::common::{Sandbox, transcript};

/// One byte, which CFB8 and CFB128 encrypt alike.
const CFB_RECORD: &str = "
[ENCRYPT]
COUNT = 0
KEY = 00000000000000000000000000000000
IV = f34481ec3cc627bacd5dc3fb08f273e6
PLAINTEXT = 00
CIPHERTEXT = 03
";

/// From a separate implementation of AESAVS section 6.4.2, on OpenSSL.
const CBC_CHAIN: [&str; 3] = [
    "COUNT = 0
KEY = 8809e7dd3a959ee5d8dbb13f501f2274
IV = e5c0bb535d7d54572ad06d170a0e58ae
PLAINTEXT = 1fd4ee65603e6130cfc2a82ab3d56c24
CIPHERTEXT = b127a5b4c4692d87483db0c3b0d11e64
",
    "COUNT = 1
KEY = 392e4269fefcb36290e601fce0ce3c10
IV = b127a5b4c4692d87483db0c3b0d11e64
PLAINTEXT = 4e18f8d377d3d03e497a05763a4d350a
CIPHERTEXT = b8b79b153b5d64f7723b0ea539713a91
",
    "COUNT = 2
KEY = 8199d97cc5a1d795e2dd0f59d9bf0681
IV = b8b79b153b5d64f7723b0ea539713a91
PLAINTEXT = 143a6cfb8cee0a96af453930ffe9c5e3
CIPHERTEXT = dd21bf193c6e16eb7fd7b2337fcc754e
",
];

fn check(options: &str, file: &str) -> String {
    let line = format!("kat check --cipher aes {options} -");
    transcript(&Sandbox::new().pipe(&line, file.as_bytes()))
}

#[test]
fn a_mode_that_is_not_offered_is_refused_by_name() {
    let headed = |header: &str| format!("# {header}{CFB_RECORD}");
    let one_bit = |file: String| file.replace("= 00\n", "= 0\n").replace("= 03", "= 0");
    let files = [
        (headed("AESVS VarTxt test data for CFB8"), "CFB8"),
        (headed("CFB vectors\n# made with aes-128-cfb8"), "CFB8"),
        (headed("AES in CFB-64"), "CFB64"),
        (one_bit(headed("AESVS MMT test data for CFB1")), "CFB1"),
        (
            headed("test data for CFB128") + &headed("test data for CFB8"),
            "CFB8",
        ),
        (headed("AES-GCM-SIV"), "SIV"),
        ("# CCM-VADT information\n[Alen = 0]\n".into(), "CCM"),
        ("Count = 0\nAdata = 00\n".into(), "CCM"),
        ("{\n  \"algorithm\": \"AES-CBC-PKCS5\"\n}\n".into(), "JSON,"),
        ("[ {\"acvVersion\": \"1.0\"} ]".into(), "JSON,"),
    ];
    for (file, name) in files {
        for options in ["", "--mode cfb"] {
            let said = check(options, &file);
            let is_named =
                said.contains(&format!("mode {name};")) || said.contains(&format!("is {name}"));
            assert!(is_named && said.ends_with("[exit 1]\n"), "{file}{said}");
        }
    }
}

#[test]
fn a_mode_that_is_offered_still_runs() {
    for (header, options) in [
        ("test data for CFB128", ""),
        ("CFB-128, not CFB8", ""),
        ("CFB-AES, 8 records", ""),
        ("from our GCM library: CFB", ""),
        ("test data for CBC", "--mode cfb"),
    ] {
        assert_eq!(
            check(options, &format!("# {header}{CFB_RECORD}")),
            "standard input: 1 of 1 records pass (cfb)\n[exit 0]\n",
            "{header}"
        );
    }
}

#[test]
fn a_monte_carlo_record_must_follow_from_the_one_before() {
    let run = |order: &[usize]| {
        let records: String = order.iter().map(|&index| CBC_CHAIN[index]).collect();
        check("", &format!("# MCT test data for CBC\n{records}"))
    };
    for sound in [&[0, 1, 2][..], &[1, 2], &[0, 1, 0, 1]] {
        assert!(run(sound).ends_with("[exit 0]\n"), "{sound:?}");
    }
    for broken in [&[0, 2, 1][..], &[0, 1, 1]] {
        assert!(run(broken).ends_with("[exit 1]\n"), "{broken:?}");
    }
    expect![[r#"
        standard input: FAILED [ENCRYPT] COUNT = 2 (line 7)
          its KEY does not follow from the record before
        standard input: 1 of 2 records pass (cbc, Monte Carlo)
        error: 1 of 2 records failed, first [ENCRYPT] COUNT = 2 (line 7) in standard input
        hint: a record is missing, moved or from another run; COUNT = 0 starts a new chain
        [exit 1]
    "#]]
    .assert_eq(&run(&[0, 2]));
}

/// Changes one field of the last record, and gives that record the answer that is right for it.
#[test]
fn every_field_of_a_link_is_checked() {
    type Edit = fn(&mut rsp::Record);
    let edits: [(Edit, &[&str]); 4] = [
        (|record| record.key[0] ^= 1, &["KEY"]),
        (|record| record.iv.as_mut().unwrap()[31] ^= 1, &["IV"]),
        (|record| record.ciphertext[0] ^= 1, &["CIPHERTEXT"]),
        // This bit is beyond the key's 100.
        (|record| record.key[12] ^= 1, &[]),
    ];
    let mut suite = Suite::new("falcon".parse().unwrap());
    (suite.mode, suite.monte_carlo) = (Some(Mode::Ofb), true);
    suite.options.key_bits = Some(100);
    let failures = |file: &rsp::File| {
        let report = suite.check(&[(String::new(), file.clone())], &|_, _| ());
        report.unwrap().files.remove(0).failures
    };
    for (edit, expected) in edits {
        let mut file = suite.generate(2, 0, &|_, _| ()).unwrap();
        let mut alone = file.clone();
        alone.records.drain(..3);
        edit(&mut alone.records[0]);
        if let Some(failure) = failures(&alone).pop() {
            alone.records[0].plaintext = hex::decode(failure.actual).unwrap();
        }
        assert!(failures(&alone).is_empty());
        file.records[3] = alone.records.remove(0);
        let fields = failures(&file)
            .into_iter()
            .map(|failure| failure.broken_link.unwrap());
        assert_eq!(Vec::from_iter(fields), expected);
    }
}

/// Running good.rsp as FALCON would fail with another message.
#[test]
fn every_file_is_read_before_any_is_run() {
    super::check(
        "kat check --cipher falcon good.rsp iv.rsp",
        expect![[r#"
            error: iv.rsp: the records have an IV, but the header names no mode
            hint: name it with --mode
            [exit 1]
        "#]],
    );
}

#[test]
fn colour_codes_are_named() {
    let said = check("", &CFB_RECORD.replace("KEY", "\x1b[1mKEY\x1b[0m"));
    assert!(
        said.contains("line 4: the line has a terminal's colour codes"),
        "{said}"
    );
}

#[test]
fn a_core_is_not_checked_against_a_broken_chain_or_another_mode() {
    let mut suite = Suite::new("aes".parse().unwrap());
    (suite.monte_carlo, suite.options.key_bits) = (true, Some(128));
    let mut file = suite.generate(3, 0, &|_, _| ()).unwrap();
    file.records.remove(1);
    let verify = |file: &rsp::File| {
        let line = "hw verify --arch paper --random 0 -";
        transcript(&Sandbox::new().pipe(line, file.to_string().as_bytes()))
    };
    let said = verify(&file);
    assert!(
        said.contains("COUNT = 2 (line 11): its KEY does not follow"),
        "{said}"
    );
    assert!(said.ends_with("[exit 1]\n"), "{said}");
    file.header = vec!["CMACGen information".to_owned()];
    assert!(verify(&file).contains("the header names the mode CMAC"));
    let xts = rsp::parse(include_bytes!("../../files/xts.rsp")).unwrap();
    assert!(verify(&xts).contains("the record is for xts, not ecb"));
}
