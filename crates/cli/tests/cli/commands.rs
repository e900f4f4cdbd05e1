//! `block`, `raw`, `kat`, `speed`, `encrypt` and `decrypt`, used as intended.

use crate::common::data::{BLOCK, KEY_128, KEY_256, message};
use crate::common::{Sandbox, transcript, vector_path};
use expect_test::expect;
use hadamix::{CipherName, Mode, rsp};
use hadamix_gf256::Backend;

/// FIPS-197, appendix C.1.
const AES_ANSWER: &str = "69c4e0d86a7b0430d8cdb78070b4c55a";

fn block(options: &str) -> String {
    Sandbox::new().ok(&format!("block encrypt {options} --key {KEY_128} {BLOCK}"))
}

#[test]
fn block_prints_a_line_per_block_however_the_hex_is_split() {
    let sandbox = Sandbox::new();
    let aes = format!("--cipher aes --key {KEY_128}");
    let lines = sandbox.ok(&format!(
        "block decrypt {aes} {AES_ANSWER} 0x{AES_ANSWER}{AES_ANSWER}"
    ));
    assert_eq!(lines, format!("{BLOCK}\n").repeat(3));
    let words = sandbox.ok(&format!(
        "block encrypt {aes} 00112233 44556677 8899AABB cc:dd:ee:ff"
    ));
    assert_eq!(words.trim(), AES_ANSWER);
}

#[test]
fn key_files_are_read_as_people_save_them() {
    let sandbox = Sandbox::new();
    let windows = format!(
        "\u{feff}# my key\r\n\r\n0x{}\r\n{}\r\n",
        &KEY_128[..16],
        KEY_128[16..].to_uppercase()
    );
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox
        .write("utf8", windows)
        .write("utf16", utf16)
        .write("bytes", message(16));
    for key in ["utf8", "utf16", "bytes --key-format raw"] {
        let line = sandbox.ok(&format!(
            "block encrypt --cipher aes --key-file {key} {BLOCK}"
        ));
        assert_eq!(line.trim(), AES_ANSWER);
    }
}

#[test]
fn the_trace_of_aes_is_that_of_fips_197() {
    let trace = block("--cipher aes --trace");
    let round_1 = [
        "63cab7040953d051cd60e0e7ba70e18c",
        "6353e08c0960e104cd70b751bacad0e7",
        "5f72641557f5bc92f7be3b291db9f91a",
        "89d810e8855ace682d1843d8cb128fe4",
    ];
    let states = trace.lines().filter(|line| line.starts_with("round  1 "));
    assert_eq!(
        states
            .map(|line| &line[line.len() - 32..])
            .collect::<Vec<_>>(),
        round_1
    );
}

#[test]
fn every_trace_ends_in_the_result() {
    let matrices = [
        "--matrix had(01,02,08,0a)",
        "--matrix scheme1 --no-shift-rows",
        "--matrix scheme3-mds --shift-rows",
    ]
    .map(String::from);
    let ciphers = CipherName::all()
        .map(|name| format!("--cipher {name}"))
        .chain(matrices);
    for (cipher, direction) in ciphers.flat_map(|c| [(c.clone(), "encrypt"), (c, "decrypt")]) {
        let line = format!("block {direction} {cipher} --key {KEY_256} --trace {KEY_256}");
        let report = &Sandbox::new().json(&line)["blocks"][0];
        assert_eq!(
            report["trace"].as_array().unwrap().last().unwrap()["state"],
            report["output"]
        );
    }
}

#[test]
fn falcon_takes_rounds_and_key_bits() {
    for record in rsp::read(&vector_path("falcon.rsp")).unwrap().records {
        let (rounds, bits) = (record.rounds.unwrap(), record.key_bits.unwrap());
        let key = if bits == 0 {
            String::new()
        } else {
            format!("--key {}", hex::encode(record.key))
        };
        let input = hex::encode(record.plaintext);
        let line = format!(
            "block encrypt --cipher falcon --rounds {rounds} --key-bits {bits} {key} {input}"
        );
        assert_eq!(
            Sandbox::new().ok(&line).trim(),
            hex::encode(record.ciphertext)
        );
    }
}

#[test]
fn a_matrix_stands_in_for_a_cipher() {
    let scheme2 = "had(01,03,04,05,06,08,0b,07)";
    let pairs = [
        ("had(01,02,04,06)", "scheme1"),
        ("circ(02,03,01,01)", "aes"),
        (scheme2, "scheme2-shift"),
        (&format!("{scheme2} --no-shift-rows"), "scheme2"),
        ("scheme3", "scheme3"),
        ("scheme3-mds", "scheme3-mds"),
    ];
    for (matrix, cipher) in pairs {
        assert_eq!(
            block(&format!("--matrix {matrix}")),
            block(&format!("--cipher {cipher}")),
            "{matrix}"
        );
    }
}

#[test]
fn a_matrix_of_each_size_round_trips() {
    for matrix in [
        "had(02,03)",
        "had(01,02,08,0a)",
        "had(01,03,04,05,06,08,07,0b) --no-shift-rows",
        "had(01,02,03,04,05,06,07,08,09,0a,0b,0c,0d,0e,0f,01)",
    ] {
        let options = format!("--matrix {matrix} --mode cbc --key {KEY_256} --iv {BLOCK}");
        let sealed = Sandbox::new()
            .pipe(&format!("raw encrypt {options}"), &message(999))
            .stdout;
        assert_eq!(sealed.len(), 1008, "{matrix}");
        assert_eq!(
            Sandbox::new()
                .pipe(&format!("raw decrypt {options}"), &sealed)
                .stdout,
            message(999)
        );
    }
}

#[test]
fn allow_weak_lets_scheme2_show_its_leak() {
    let line = format!(
        "raw encrypt --cipher scheme2 --mode ctr --allow-weak --key {KEY_128} --iv {}",
        "0".repeat(32)
    );
    let key_stream = Sandbox::new().pipe(&line, &[0; 48]).stdout;
    let halves: Vec<_> = key_stream
        .chunks(16)
        .map(|block| hex::encode(&block[..8]))
        .collect();
    assert_eq!(halves, ["0330b3237b67d5ba"; 3]);
}

#[test]
fn the_known_answers_pass_on_every_back_end() {
    for entry in vector_path("").read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|extension| extension != "rsp") {
            continue;
        }
        let cipher = path
            .file_stem()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_end_matches("-paper");
        for backend in Backend::ALL.iter().filter(|backend| backend.is_available()) {
            let line = format!(
                "kat check --cipher {cipher} --backend {} '{}'",
                backend.name(),
                path.display()
            );
            assert_eq!(Sandbox::new().json(&line)["passed"], true);
        }
    }
}

#[test]
fn generated_files_pass_for_their_own_cipher_only() {
    let sandbox = Sandbox::new();
    let mut kinds: Vec<_> = Mode::CLASSIC
        .iter()
        .map(|mode| format!("--mode {mode}"))
        .collect();
    kinds.extend(["", "--monte-carlo", "--monte-carlo --mode cfb"].map(String::from));
    for kind in kinds {
        for (cipher, other) in [("scheme3", "scheme3-mds"), ("falcon", "aes")] {
            sandbox.ok(&format!(
                "kat generate --cipher {cipher} {kind} --count 2 -o out --force"
            ));
            assert_eq!(
                sandbox.json(&format!("kat check --cipher {cipher} out"))["files"][0]["records"],
                12
            );
            assert_eq!(
                sandbox
                    .run(&format!("kat check --cipher {other} out"))
                    .status
                    .code(),
                Some(1)
            );
        }
    }
}

/// The first record of NIST's CBCMCT128.rsp, without the header that says what it is.
#[test]
fn monte_carlo_can_be_forced() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "cbc.rsp",
        "\
KEY = 8809e7dd3a959ee5d8dbb13f501f2274
IV = e5c0bb535d7d54572ad06d170a0e58ae
PLAINTEXT = 1fd4ee65603e6130cfc2a82ab3d56c24
CIPHERTEXT = b127a5b4c4692d87483db0c3b0d11e64",
    );
    sandbox.snapshot(
        "kat check --cipher aes --mode cbc --monte-carlo cbc.rsp",
        expect![[r#"
            cbc.rsp: 1 of 1 records pass (cbc, Monte Carlo)
            [exit 0]
        "#]],
    );
    sandbox.snapshot(
        "kat check --cipher aes --mode cbc cbc.rsp",
        expect![[r#"
        cbc.rsp: FAILED [ENCRYPT] (line 1)
          expected b127a5b4c4692d87483db0c3b0d11e64
          got      7ec55f58f047fc9603dcc3fd280a5e10
        cbc.rsp: 0 of 1 records pass (cbc)
        error: 1 of 1 records failed, first [ENCRYPT] (line 1) in cbc.rsp
        hint: no record passed, so check --cipher, --mode and --monte-carlo
        [exit 1]
    "#]],
    );
}

#[test]
fn speed_covers_each_cipher_and_back_end() {
    let report = Sandbox::new().json("speed --seconds 0.001 --size 1024");
    let rows = report["results"].as_array().unwrap();
    let backends = Backend::ALL
        .iter()
        .filter(|backend| backend.is_available())
        .count();
    assert_eq!(rows.len(), CipherName::all().count() * backends);
    assert!(
        rows.iter()
            .all(|row| row["decrypt_bytes_per_second"].as_u64() > Some(0))
    );
}

#[test]
fn only_research_ciphers_warn_and_decrypt_needs_no_name() {
    let sandbox = Sandbox::with_key_and_text();
    assert_eq!(
        transcript(&sandbox.run("encrypt --key-file key plain -o aes")),
        "[exit 0]\n"
    );
    assert_eq!(sandbox.read("aes")[..9], *b"HADAMIX\x01\x01");
    sandbox.snapshot(
        "encrypt --cipher falcon --key-file key plain -o falcon",
        expect![[r#"
            warning: falcon is a research cipher; use aes for real secrets
            [exit 0]
        "#]],
    );
    for file in ["aes", "falcon"] {
        assert_eq!(
            sandbox.ok(&format!("decrypt --key-file key {file}")),
            "attack at dawn\n"
        );
    }
}

/// The answers are from a separate model, written from FIPS-197 and the definition of a layer.
#[test]
fn block_runs_any_layer_and_fewer_rounds() {
    for (options, answer) in [
        (
            "--matrix circ(01,02,04,06)",
            "d385f05b4a5842da734d7c125ea69c09",
        ),
        (
            "--matrix had(01,02,04,06) --poly 0x11d",
            "7f811c23f924956d28b62ee3b0993f04",
        ),
        (
            "--matrix circ(02,03,01,01) --no-shift-rows",
            "5300bda29c7e35fbca37eb5f48c9fbef",
        ),
        (
            "--matrix circ(02,05) --rounds 3 --permutation 0,1,2,3,7,4,5,6,10,11,8,9,13,14,15,12",
            "ed4dcc79855c8ce419b4b6ac8f0048ef",
        ),
        (
            "--cipher aes --rounds 4",
            "6a9a894caa06dd37f05a3061a6fe9f3a",
        ),
        (
            "--cipher scheme1 --rounds 1",
            "b5f99471dbcf93fe17d6cfa06c61a619",
        ),
    ] {
        assert_eq!(block(options).trim(), answer, "{options}");
        let traced = block(&format!("{options} --trace"));
        assert_eq!(traced.matches(answer).count(), 2, "{options}");
        let plain = Sandbox::new().ok(&format!("block decrypt {options} --key {KEY_128} {answer}"));
        assert_eq!(plain.trim(), BLOCK, "{options}");
    }
}

#[test]
fn kat_and_speed_take_a_matrix() {
    let (sandbox, matrix) = (Sandbox::new(), "--matrix circ(01,02,04,06)");
    sandbox.ok(&format!(
        "kat generate {matrix} --rounds 5 --mode cbc --count 3 -o own.rsp"
    ));
    // The file keeps the rounds, and fits no other matrix.
    assert!(
        sandbox
            .ok(&format!("kat check {matrix} own.rsp"))
            .contains("18 of 18 records pass")
    );
    assert_eq!(
        sandbox.run("kat check --cipher aes own.rsp").status.code(),
        Some(1)
    );

    let output = sandbox.run(&format!(
        "speed {matrix} --cipher aes --seconds 0.001 --json"
    ));
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let rows = report["results"].as_array().unwrap();
    let count = |cipher: &str| rows.iter().filter(|row| row["cipher"] == cipher).count();
    // All but `table`.
    assert_eq!((count("custom") + 1, count("scheme1")), (count("aes"), 0));
}
