//! Legal Verilog identifiers.

use std::collections::HashSet;

use crate::netlist::unused_name;

/// The reserved words of Verilog and of SystemVerilog, as which many tools read every file, and the
/// three that Icarus adds.
const KEYWORDS: &str = "accept_on alias always always_comb always_ff always_latch and assert assign \
    assume automatic before begin bind bins binsof bit break buf bufif0 bufif1 byte case casex casez \
    cell chandle checker class clocking cmos config const constraint context continue cover covergroup \
    coverpoint cross deassign default defparam design disable dist do edge else end endcase endchecker \
    endclass endclocking endconfig endfunction endgenerate endgroup endinterface endmodule endpackage \
    endprimitive endprogram endproperty endsequence endspecify endtable endtask enum event eventually \
    expect export extends extern final first_match for force foreach forever fork forkjoin function \
    generate genvar global highz0 highz1 if iff ifnone ignore_bins illegal_bins implements implies \
    import incdir include initial inout input inside instance int integer interconnect interface \
    intersect join join_any join_none large let liblist library local localparam logic longint \
    macromodule matches medium modport module nand negedge nettype new nexttime nmos nor \
    noshowcancelled not notif0 notif1 null or output package packed parameter pmos posedge primitive \
    priority program property protected pull0 pull1 pulldown pullup pulsestyle_ondetect \
    pulsestyle_onevent pure rand randc randcase randsequence rcmos real realtime ref reg reject_on \
    release repeat restrict return rnmos rpmos rtran rtranif0 rtranif1 s_always s_eventually \
    s_nexttime s_until s_until_with scalared sequence shortint shortreal showcancelled signed small \
    soft solve specify specparam static string strong strong0 strong1 struct super supply0 supply1 \
    sync_accept_on sync_reject_on table tagged task this throughout time timeprecision timeunit tran \
    tranif0 tranif1 tri tri0 tri1 triand trior trireg type typedef union unique unique0 unsigned until \
    until_with untyped use uwire var vectored virtual void wait wait_order wand weak weak0 weak1 while \
    wildcard wire with within wor xnor xor bool wone wreal";

/// `name` if it is a legal identifier, and something like it otherwise.
pub(crate) fn identifier(name: &str) -> String {
    let mut legal = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if !legal.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
        legal.insert(0, '_');
    }
    if KEYWORDS.split(' ').any(|keyword| keyword == legal) {
        legal.push('_');
    }
    legal
}

/// A name from a cell library, which keeps its spelling wherever Verilog can spell it.
///
/// An escaped identifier cannot hold spaces or anything beyond ASCII, and preprocessors look inside
/// it for macros, strings and comments. Each byte of those is written as `%` and two hex digits.
pub(crate) fn library_name(name: &str) -> String {
    if identifier(name) == name {
        return name.into();
    }
    let mut escaped = String::from("\\");
    for byte in name.bytes() {
        let is_comment_mark = match byte {
            b'/' => escaped.ends_with(['/', '*']),
            _ => byte == b'*' && escaped.ends_with('/'),
        };
        if byte.is_ascii_graphic() && !b"`\"\\".contains(&byte) && !is_comment_mark {
            escaped.push(byte.into());
        } else {
            escaped += &format!("%{byte:02X}");
        }
    }
    escaped + " "
}

/// The identifiers in use in one name space.
#[derive(Default)]
pub(crate) struct Names(HashSet<String>);

impl Names {
    /// A legal identifier like `wanted` that nothing else has.
    pub(crate) fn claim(&mut self, wanted: &str) -> String {
        self.claim_legal(&identifier(wanted))
    }

    /// As [`claim`](Self::claim), for a name known to be legal.
    pub(crate) fn claim_legal(&mut self, wanted: &str) -> String {
        let name = unused_name(wanted, |name| self.0.contains(name));
        self.0.insert(name.clone());
        name
    }
}
