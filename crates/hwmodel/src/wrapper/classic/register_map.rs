//! The one statement of the registers, from which the Verilog and the C header are written.

use minijinja::{Value, context};

use crate::protocol::Protocol;

/// The name, value and meaning of a register's bit or setting.
type Setting = (&'static str, u32, &'static str);

const INFO: &[Setting] = &[
    ("DECRYPTS", 0x1, "ECB and CBC can decrypt"),
    ("KEY_128", 0x2, "it takes 128-bit keys"),
    ("KEY_192", 0x4, "it takes 192-bit keys"),
    ("KEY_256", 0x8, "it takes 256-bit keys"),
];

const MODE: &[Setting] = &[
    ("ECB", 0x0, "needs no IV"),
    (
        "CBC",
        0x1,
        "needs a new IV for each message, or to decrypt for each key",
    ),
    ("CTR", 0x2, "needs a new IV for each message"),
    ("DECRYPT", 0x4, "add it to a mode; CTR is the same with it"),
    (
        "NONE",
        0x100,
        "as after a reset: messages wait; it has no effect beside CBC or CTR",
    ),
];

const KEY_SIZE: &[Setting] = &[
    ("128", 0x0, "4 words"),
    ("192", 0x1, "6 words"),
    ("256", 0x2, "8 words"),
];

const STATUS: &[Setting] = &[
    ("BUSY", 0x1, "a message has begun, and has not all left"),
    ("ERASING", 0x2, "writes and data wait meanwhile"),
    ("HAS_KEY", 0x4, "a whole key is there"),
    (
        "NEW_IV",
        0x8,
        "a whole IV is there that no message has taken",
    ),
    (
        "NO_KEY",
        0x100,
        "a message waits for a whole key; or error: an erase dropped the rest of one",
    ),
    (
        "NO_IV",
        0x200,
        "a message waits for a whole IV, or for a new one",
    ),
    (
        "PARTIAL",
        0x400,
        "error: a message was dropped from a beat with a wrong tkeep onward",
    ),
    ("NO_MODE", 0x800, "a message waits for a mode"),
];

const COMMAND: &[Setting] = &[(
    "ERASE",
    0x1,
    "clears the key, the IV, the settings and all data but a beat on offer, and ends any message",
)];

/// Each register's `name`, `offset`, `words`, `meaning` and `fields`, for the templates.
pub(super) fn registers(protocol: &Protocol) -> Value {
    let key_words = protocol.key_bits().div_ceil(32);
    let map: [(&str, usize, usize, &str, &[Setting]); 7] = [
        ("INFO", 0x00, 1, "What the core can do. Read only.", INFO),
        ("MODE", 0x04, 1, "The mode of the next message.", MODE),
        (
            "KEY_SIZE",
            0x08,
            1,
            "The key's length; after a reset, the core's longest. A change withdraws the key.",
            KEY_SIZE,
        ),
        (
            "STATUS",
            0x0c,
            1,
            "An error stays until a 1 is written to its bit.",
            STATUS,
        ),
        ("COMMAND", 0x10, 1, "Reads as zero.", COMMAND),
        (
            "IV",
            0x20,
            4,
            "Write all its words, in any order. After a message, it reads as the IV that continues it.",
            &[],
        ),
        (
            "KEY",
            0x40,
            key_words,
            "A write withdraws the key until all the words of its length are written, in any order. Reads as zero.",
            &[],
        ),
    ];
    let field = |&(name, value, meaning): &Setting| {
        context! { name, meaning, value => format!("{value:#05x}") }
    };
    (map.into_iter())
        .map(|(name, offset, words, meaning, fields)| {
            let fields: Value = fields.iter().map(field).collect();
            context! { name, words, meaning, fields, offset => format!("{offset:#04x}") }
        })
        .collect()
}
