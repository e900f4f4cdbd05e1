//! GCM and XTS in `kat` and `speed`, and the commands and ciphers that refuse them.

use expect_test::expect;
use hadamix::kat::Suite;
use hadamix::{Direction, Mode, available_backends, rsp};
use serde_json::Value;

use crate::common::data::KEY_128;
use crate::common::{Sandbox, transcript};

const GCM: &str = include_str!("../files/gcm.rsp");
const XTS: &str = include_str!("../files/xts.rsp");

/// One cipher for each of the library's three kinds of kernel.
const CIPHERS: [&str; 3] = [
    "--cipher scheme1",
    "--matrix had(01,02,08,0a)",
    "--cipher aes --rounds 5",
];

fn check(options: &str, file: &str) -> String {
    transcript(&Sandbox::new().pipe(&format!("kat check {options} -"), file.as_bytes()))
}

fn without(file: &str, starts: &[&str]) -> String {
    let is_kept = |line: &&str| !starts.iter().any(|start| line.starts_with(start));
    file.split_inclusive('\n').filter(is_kept).collect()
}

#[test]
fn the_mode_comes_from_the_fields_or_the_option() {
    let gcm = "standard input: 5 of 5 records pass (gcm)\n[exit 0]\n";
    let xts = "standard input: 2 of 2 records pass (xts); 1 skipped, whose sector is not whole bytes\n[exit 0]\n";
    for (file, mode, passed) in [(GCM, "gcm", gcm), (XTS, "xts", xts)] {
        let misleading = format!("# It is built on CTR or ECB\n{file}");
        for file in [
            file,
            &without(file, &["#"]),
            &misleading,
            &file.to_uppercase(),
        ] {
            assert_eq!(check("--cipher aes", file), passed, "{file}");
        }
        assert_eq!(check(&format!("--cipher aes --mode {mode}"), file), passed);
        assert!(
            check("--cipher aes --mode ctr", file).contains(&format!("is for {mode}, not ctr"))
        );
        assert!(check("--cipher scheme1", file).ends_with("[exit 1]\n"));
    }
    assert_eq!(
        check("--cipher aes", &without(GCM, &["#", "[", "Count"])),
        gcm
    );

    // With its tweak written as an IV, a record of XTS looks like one of CBC.
    let first = &XTS[..XTS.find("[DECRYPT]").unwrap()];
    let with_iv = without(first, &["DataUnitLen"]).replace("\ni =", "\nIV =");
    assert!(check("--cipher aes", &with_iv).contains("1 of 1 records pass (xts)"));
    assert!(check("--cipher aes --mode xts", &without(&with_iv, &["#"])).contains("1 of 1"));
}

#[test]
fn a_change_to_any_field_fails_its_record() {
    type Pick = fn(&mut rsp::Record) -> Option<&mut Vec<u8>>;
    let fields: [Pick; 6] = [
        |record| Some(&mut record.key),
        |record| record.iv.as_mut(),
        |record| Some(&mut record.plaintext),
        |record| Some(&mut record.ciphertext),
        |record| Some(&mut record.associated_data),
        |record| record.tag.as_mut(),
    ];
    let mut changes = 0;
    for text in [GCM, XTS] {
        let file = rsp::parse(text.as_bytes()).unwrap();
        for (index, record) in file.records.iter().enumerate() {
            let is_skipped = record.sector_bits == Some(130);
            for field in fields.iter().filter(|_| !record.must_fail && !is_skipped) {
                let mut changed = file.clone();
                let Some(last) =
                    field(&mut changed.records[index]).and_then(|bytes| bytes.last_mut())
                else {
                    continue;
                };
                *last ^= 1;
                let suite = Suite::new("aes".parse().unwrap());
                let report = suite
                    .check(&[(String::new(), changed)], &|_, _| ())
                    .unwrap();
                let lines = report.files[0].failures.iter().map(|failure| failure.line);
                assert_eq!(Vec::from_iter(lines), [record.line]);
                changes += 1;
            }
        }
    }
    assert_eq!(changes, 3 * 6 + 3 + 2 * 4);
}

#[test]
fn a_wrong_tag_and_a_wrong_verdict_are_shown() {
    let mut file = rsp::parse(GCM.as_bytes()).unwrap();
    // The sound tag and the forged one change places.
    let tags = [3, 2].map(|index| file.records[index].tag.clone());
    [file.records[2].tag, file.records[3].tag] = tags;
    file.records[4].associated_data[0] ^= 1;
    expect![[r#"
        standard input: FAILED [ENCRYPT] COUNT = 0 (line 43)
          expected an empty text with the tag ec3ea640
          got      an empty text with the tag ec3ea648
        standard input: FAILED [DECRYPT] COUNT = 1 (line 59)
          expected FAIL
          got      an empty text
        standard input: FAILED [DECRYPT] COUNT = 0 (line 73)
          expected c0c1c2
          got      FAIL
        standard input: 2 of 5 records pass (gcm)
        error: 3 of 5 records failed, first [ENCRYPT] COUNT = 0 (line 43) in standard input
        [exit 1]
    "#]]
    .assert_eq(&check("--cipher aes", &file.to_string()));
}

#[test]
fn a_record_that_cannot_be_run_is_an_error_and_never_a_pass() {
    let bare = without(GCM, &["["]);
    let forged = &GCM[..GCM.find("\nFAIL").unwrap()];
    let forged = &forged[forged.rfind("Tag").unwrap()..];
    let skipped = &XTS[XTS.find("COUNT = 2").unwrap()..];
    for (file, cause) in [
        (
            GCM.replace(forged, "Tag = 00"),
            "TAG has 8 bits, but Taglen is 32",
        ),
        (
            GCM.replace("[IVlen = 96]", "[IVlen = 8]"),
            "IV has 96 bits, but IVlen is 8",
        ),
        (bare.replace(forged, "Tag = 00"), "tag"),
        (bare.replace("IV = 4041424344454647\n", "IV =\n"), "IV"),
        (without(GCM, &["Tag"]), "the record has no TAG"),
        (without(GCM, &["IV"]), "the record has no IV"),
        (
            without(&bare, &["Tag", "AAD"]).replace("FAIL", "PT ="),
            "not empty",
        ),
        (without(GCM, &["FAIL"]), "the record has no PLAINTEXT"),
        (GCM.replace("FAIL", "FAIL\nPT ="), "both FAIL and PLAINTEXT"),
        (format!("[ENCRYPT]\n{GCM}"), "only decryption can FAIL"),
        (format!("{GCM}{XTS}"), "the record is for xts, not gcm"),
        (
            XTS.replace("= 168", "= 160"),
            "21 bytes, but DataUnitLen is 160 bits",
        ),
        (XTS.replace("i = 40", "i = "), "xts needs a tweak"),
        (without(XTS, &["DataUnitSeq"]), "xts needs a tweak"),
        (
            XTS.replace("= 258", "= 0x102"),
            "DataUnitSeqNumber is not a whole number",
        ),
        (
            XTS.replace("Key = 0001", "Key = "),
            "32, 48 or 64 bytes, not 30",
        ),
        (skipped.to_owned(), "no record can be run"),
    ] {
        let said = check("--cipher aes", &file);
        let is_error = said.starts_with("error") && said.ends_with("[exit 1]\n");
        assert!(is_error && said.contains(cause), "{cause}: {said}");
    }
}

/// The counts come from the files' text, and not from the reader.
#[test]
fn nists_files_pass_on_every_back_end() {
    let Some(folder) = test_support::shared_path("vectors/nist-modes") else {
        return;
    };
    let mut modes = Vec::new();
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        let sectors = text
            .lines()
            .filter_map(|line| line.strip_prefix("DataUnitLen = "));
        let skipped = sectors
            .filter(|bits| bits.parse::<usize>().unwrap() % 8 != 0)
            .count();
        for backend in available_backends() {
            let line = format!(
                "kat check --cipher aes --backend {backend} '{}'",
                path.display()
            );
            let file = &Sandbox::new().json(&line)["files"][0];
            assert_eq!(file["records"], text.matches("\nKey = ").count() - skipped);
            assert_eq!(
                file["skipped_records"].as_u64().unwrap_or(0),
                skipped as u64
            );
            modes.push(file["mode"].clone());
        }
    }
    assert!(modes.contains(&"gcm".into()) && modes.contains(&"xts".into()));
}

#[test]
fn generated_files_pass_for_their_own_cipher_only() {
    let sandbox = Sandbox::new();
    for cipher in CIPHERS {
        for (mode, records, forged) in [(Mode::Gcm, 66, 15), (Mode::Xts, 44, 0)] {
            let text = sandbox.ok(&format!("kat generate {cipher} --mode {mode} --count 11"));
            let file = rsp::parse(text.as_bytes()).unwrap();
            assert_eq!(file.to_string(), text);
            let count = |is: fn(&&rsp::Record) -> bool| file.records.iter().filter(is).count();
            assert_eq!(
                count(|record| record.direction == Direction::Decrypt),
                records / 2
            );
            assert_eq!(count(|record| record.must_fail), forged);
            let passed = format!("{records} of {records} records pass ({mode})");
            assert!(check(cipher, &text).contains(&passed), "{cipher} {mode}");
            let other = check("--cipher scheme3", &without(&text, &["# Layer"]));
            assert!(
                other.contains(&format!(": {forged} of {records} records pass")),
                "{other}"
            );
        }
    }
}

/// One block in either mode follows from the bare cipher, so the modes must have keyed that very one.
#[test]
fn generated_records_follow_the_definitions() {
    let sandbox = Sandbox::new();
    let number = |bytes: &[u8]| u128::from_be_bytes(bytes.try_into().unwrap());
    for cipher in CIPHERS {
        let encrypt = |key: &[u8], block: u128| {
            let line = format!(
                "block encrypt {cipher} --key {} {block:032x}",
                hex::encode(key)
            );
            u128::from_str_radix(sandbox.ok(&line).trim(), 16).unwrap()
        };
        let [gcm, xts] = ["gcm", "xts"].map(|mode| {
            let text = sandbox.ok(&format!("kat generate {cipher} --mode {mode} --count 1"));
            rsp::parse(text.as_bytes()).unwrap().records.remove(0)
        });
        let counter = number(&[gcm.iv.unwrap(), vec![0, 0, 0, 2]].concat());
        assert_eq!(
            number(&gcm.ciphertext),
            number(&gcm.plaintext) ^ encrypt(&gcm.key, counter)
        );
        let mask = encrypt(&xts.key[16..], number(&xts.iv.unwrap()));
        let masked = encrypt(&xts.key[..16], number(&xts.plaintext) ^ mask);
        assert_eq!(number(&xts.ciphertext), masked ^ mask);
    }
}

#[test]
fn speed_measures_the_ciphers_that_take_the_mode() {
    let ciphers = |rows: &Value| -> Vec<Value> {
        let rows = rows.as_array().unwrap();
        for direction in ["encrypt_bytes_per_second", "decrypt_bytes_per_second"] {
            assert!(rows.iter().all(|row| row[direction].as_u64() > Some(0)));
        }
        rows.iter().map(|row| row["cipher"].clone()).collect()
    };
    let strong = ["aes", "scheme1", "scheme3", "scheme2-shift", "scheme3-mds"];
    let speed = |options: &str| {
        Sandbox::new().json(&format!(
            "speed --seconds 0.001 --backend portable {options}"
        ))
    };
    for mode in ["gcm", "xts"] {
        let report = speed(&format!("--mode {mode} --size 1500"));
        assert_eq!((&report["mode"], report.get("gcm")), (&mode.into(), None));
        assert_eq!(ciphers(&report["results"]), strong);
    }
    assert_eq!(ciphers(&speed("")["gcm"]), strong);
    assert_eq!(speed("--cipher falcon").get("gcm"), None);
    let text = Sandbox::new().ok("speed --seconds 0.001 --cipher aes");
    let (ecb, gcm) = text.split_once("GB/s in gcm").unwrap();
    assert!(
        ecb.starts_with("GB/s in ecb") && gcm.matches("\naes ").count() == 1,
        "{text}"
    );
}

#[test]
fn what_cannot_take_these_modes_says_why() {
    let sandbox = Sandbox::new();
    sandbox.write("gcm.rsp", GCM);
    let said = [
        &format!("raw encrypt --cipher aes --key {KEY_128} --mode gcm"),
        &format!("raw decrypt --cipher aes --key {KEY_128} --mode xts"),
        "kat check --cipher falcon gcm.rsp",
        "kat check --cipher aes --rounds 1 gcm.rsp",
        "kat check --cipher aes --monte-carlo gcm.rsp",
        "kat generate --cipher falcon --mode xts",
        "kat generate --cipher scheme2 --mode gcm",
        "kat generate --matrix had(02,03) --mode xts",
        "kat generate --cipher aes --mode gcm --monte-carlo",
        "speed --cipher aes,falcon --mode gcm --seconds 60",
        "speed --mode xts --rounds 1",
        "speed --mode xts --size 15",
    ]
    .map(|line| format!("$ {line}\n{}", transcript(&sandbox.run(line))));
    expect![[r#"
        $ raw encrypt --cipher aes --key 000102030405060708090a0b0c0d0e0f --mode gcm
        error: gcm cannot run on a stream, because it must check a whole message's tag before any plaintext is used
        hint: `hadamix encrypt` protects a file; `hadamix kat` and `hadamix speed` take gcm
        [exit 2]
        $ raw decrypt --cipher aes --key 000102030405060708090a0b0c0d0e0f --mode xts
        error: xts cannot run on a stream, because it encrypts sectors, each under a tweak of its own
        hint: `hadamix encrypt` protects a file; `hadamix kat` and `hadamix speed` take xts
        [exit 2]
        $ kat check --cipher falcon gcm.rsp
        error: gcm.rsp: gcm is defined only for blocks of 16 bytes, and those of falcon have 32
        hint: leave this file out
        [exit 1]
        $ kat check --cipher aes --rounds 1 gcm.rsp
        error: gcm.rsp: [ENCRYPT] COUNT = 0 (line 9): the cipher never reaches full diffusion, so gcm would leak plaintext
        hint: check that --cipher and --mode are those of the file
        [exit 1]
        $ kat check --cipher aes --monte-carlo gcm.rsp
        error: gcm.rsp: [ENCRYPT] COUNT = 0 (line 9): a Monte Carlo test takes a single block, in ecb, cbc, cfb or ofb
        hint: check that --cipher and --mode are those of the file
        [exit 1]
        $ kat generate --cipher falcon --mode xts
        error: xts is defined only for blocks of 16 bytes, and those of falcon have 32
        hint: use a cipher of the AES family, or a classic mode such as ctr
        [exit 2]
        $ kat generate --cipher scheme2 --mode gcm
        error: the cipher never reaches full diffusion, so gcm would leak plaintext
        hint: `hadamix analyze` shows how far it diffuses; to study it, use a classic mode such as ctr
        [exit 2]
        $ kat generate --matrix had(02,03) --mode xts
        note: the matrix is in AES's field 0x11b, which was assumed; --poly gives the field
        error: the cipher never reaches full diffusion, so xts would leak plaintext
        hint: `hadamix analyze` shows how far it diffuses; to study it, use a classic mode such as ctr
        [exit 2]
        $ kat generate --cipher aes --mode gcm --monte-carlo
        error: a Monte Carlo test takes a single block, in ecb, cbc, cfb or ofb
        hint: choose another --mode
        [exit 2]
        $ speed --cipher aes,falcon --mode gcm --seconds 60
        error: gcm is defined only for blocks of 16 bytes, and those of falcon have 32
        hint: use a cipher of the AES family, or a classic mode such as ctr
        [exit 2]
        $ speed --mode xts --rounds 1
        error: the cipher never reaches full diffusion, so xts would leak plaintext
        hint: `hadamix analyze` shows how far it diffuses; to study it, use a classic mode such as ctr
        [exit 2]
        $ speed --mode xts --size 15
        error: --size: a sector of XTS must have from 16 bytes to 16 MiB, and this one has 15 bytes
        hint: use 16 bytes or more
        [exit 2]
    "#]].assert_eq(&said.concat());
}
