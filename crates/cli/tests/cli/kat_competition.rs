//! Known answers in the layout of the AES competition's files.

use crate::common::{Sandbox, transcript};

const VARIABLE_TEXT: &str = include_str!("../files/short-fields.txt");

/// From a separate implementation of the competition's tests, on OpenSSL.
const MONTE_CARLO: [(&str, &str); 4] = [
    (
        "Electronic Codebook (ECB) Mode - ENCRYPTION",
        "\
I=0
KEY=000102030405060708090A0B0C0D0E0F1011121314151617
PT=404142434445464748494A4B4C4D4E4F
CT=8A29263CE00D06994463409C1CB6ACAF

I=1
KEY=12BA72B0C654948F82202C37EC0008965472528F08A3BAB8
PT=8A29263CE00D06994463409C1CB6ACAF
CT=AC59CAC69B17546A236918B350C8D0E4
",
    ),
    (
        "Electronic Codebook (ECB) Mode - DECRYPTION",
        "\
I=0
KEY=000102030405060708090A0B0C0D0E0F1011121314151617
CT=404142434445464748494A4B4C4D4E4F
PT=E72240BFD79DB9E11E0CC76AA8187852

I=1
KEY=E5741D42219187ECEF2B4AB4DB90B7EE0E1DD579BC0D6E45
CT=E72240BFD79DB9E11E0CC76AA8187852
PT=546A741358D543D595E1A6756988A10F
",
    ),
    (
        "Cipher Block Chaining (CBC) Mode - ENCRYPTION",
        "\
I=0
KEY=000102030405060708090A0B0C0D0E0F1011121314151617
IV=202122232425262728292A2B2C2D2E2F
PT=404142434445464748494A4B4C4D4E4F
CT=B0C5F40C2B45C97E24F5B920ECCAC15F

I=1
KEY=5B75A250C85968F1B8CCFE072748C77134E4AB33F8DFD748
IV=B0C5F40C2B45C97E24F5B920ECCAC15F
PT=F0487BD8C56738515B74A053CC5C6EF6
CT=C9A18E56AF3539715842E6590AA1B92D
",
    ),
    (
        "Cipher Block Chaining (CBC) Mode - DECRYPTION",
        "\
I=0
KEY=000102030405060708090A0B0C0D0E0F1011121314151617
IV=202122232425262728292A2B2C2D2E2F
CT=404142434445464748494A4B4C4D4E4F
PT=EBAC544C1A95C8CB17890683B5C902DD

I=1
KEY=0F9C07A5961B2C02E3A55E471698C6C407981490A1DC14CA
IV=99F86FF9C2B5E8F20F9D05A6921E2A05
CT=EBAC544C1A95C8CB17890683B5C902DD
PT=F87405ACF4D47D1CDC3D5B02B856865D
",
    ),
];

fn run(line: &str, file: &str) -> String {
    transcript(&Sandbox::new().pipe(line, file.as_bytes()))
}

fn check(file: &str) -> String {
    run("kat check --cipher aes -", file)
}

fn monte_carlo_file(title: &str, records: &str) -> String {
    format!("=====\n\n{title}\nMonte Carlo Test\n\n=====\n\nKEYSIZE=192\n\n{records}\n=====")
}

#[test]
fn a_sections_key_serves_all_its_records() {
    let passed = "standard input: 2 of 2 records pass (ecb)\n[exit 0]\n";
    let described = format!("/* Unlike CBC, this has K = 0.\n*/\n{VARIABLE_TEXT}");
    let excerpt = &VARIABLE_TEXT[VARIABLE_TEXT.find("KEY=").unwrap()..];
    let remarked = VARIABLE_TEXT.replace("I=2", "I=2 Round=0 Input value=1");
    let windows = VARIABLE_TEXT.replace('\n', "\r\n");
    for file in [VARIABLE_TEXT, &described, excerpt, &remarked, &windows] {
        assert_eq!(check(file), passed, "{file}");
    }
    let wrong = check(&VARIABLE_TEXT.replace("C26E", "C26F"));
    assert!(wrong.contains("1 of 2 records pass") && wrong.ends_with("[exit 1]\n"));
}

/// The answers are those of FIPS-197, appendix C.
#[test]
fn a_sections_plaintext_serves_its_records_and_no_others() {
    let plain = "PT=00112233445566778899AABBCCDDEEFF\n";
    let key = "KEY=000102030405060708090A0B0C0D0E0F";
    let first = format!("KEYSIZE=128\n{plain}I=1\n{key}\nCT=69C4E0D86A7B0430D8CDB78070B4C55A\n");
    let second = format!("I=1\n{key}1011121314151617\nCT=DDA97CA4864CDFE06EAF70A0EC0D7191\n");
    assert!(check(&format!("{first}KEYSIZE=192\n{plain}{second}")).contains("2 of 2"));
    assert!(check(&format!("{first}KEYSIZE=192\n{second}")).contains("has no PLAINTEXT"));
    assert!(check(&format!("{first}{second}")).contains("192 bits, but KEYSIZE is 128"));
}

#[test]
fn the_monte_carlo_tests_are_the_competitions_own() {
    for (title, records) in MONTE_CARLO {
        let said = check(&monte_carlo_file(title, records));
        assert!(
            said.contains("2 of 2 records pass") && said.contains("Monte Carlo"),
            "{said}"
        );
        let (first, _) = records.split_once("I=1").unwrap();
        let repeated = format!("{first}{}", first.replace("I=0", "I=1"));
        assert!(check(&monte_carlo_file(title, &repeated)).contains("KEY does not follow"));
    }
}

#[test]
fn a_core_takes_such_a_file() {
    let said = run("hw verify --arch table --random 0 -", VARIABLE_TEXT);
    assert!(said.contains("standard input: 2 blocks right"), "{said}");
}

#[test]
fn what_cannot_be_run_is_named() {
    let intermediate = VARIABLE_TEXT.replace("Mode", "Mode\nIntermediate Value Known Answer Tests");
    for (file, cause) in [
        (intermediate, "block --trace"),
        (VARIABLE_TEXT.repeat(2), "another file starts here"),
        (VARIABLE_TEXT.replace("I=2\n", ""), "a second PLAINTEXT"),
        (
            VARIABLE_TEXT.replace("I=2", "I=2\nNONCE=00"),
            "unknown field",
        ),
    ] {
        let said = check(&file);
        assert!(
            said.contains(cause) && said.ends_with("[exit 1]\n"),
            "{said}"
        );
    }
}
