//! The circuits for the wide maps of the built-in cores.
//!
//! A circuit is found by what it computes and how soon, so a stale one is never used by mistake.
//! enc.txt has those of the encrypting cores, and both.txt those that only two-direction cores need.
//! Each circuit is a paragraph: a comment, and then a line each for the inputs' arrival levels, the
//! gates' operands and the outputs, with signals numbered as in a [`Program`].

use std::sync::LazyLock;

use hadamix_logic::xor::Program;

use super::Request;

static STORED: LazyLock<Vec<Program>> = LazyLock::new(|| {
    let lines = concat!(include_str!("enc.txt"), include_str!("both.txt")).lines();
    let lines: Vec<&str> = lines
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .collect();
    let program = |[arrivals, gates, outputs]: &[&str; 3]| {
        let gates = numbers(gates).as_chunks().0.to_vec();
        let outputs = numbers(outputs).into_iter().map(Some).collect();
        Program::from_parts(numbers(arrivals), gates, outputs)
    };
    lines.as_chunks().0.iter().map(program).collect()
});

/// The numbers after a line's first word.
fn numbers<T: std::str::FromStr>(line: &str) -> Vec<T> {
    let words = line.split([' ', '^']).skip(1);
    let numbers: Result<_, _> = words.map(str::parse).collect();
    numbers.unwrap_or_else(|_| panic!("a stored circuit has a bad line: {line}"))
}

/// The stored circuit that computes the map in time.
pub(super) fn find(request: &Request) -> Option<Program> {
    let fits = |program: &&Program| {
        program.arrivals() == request.arrivals
            && program.computes(&request.matrix)
            && program.depth() <= request.depth_bound()
    };
    STORED.iter().find(fits).cloned()
}

/// Keeps the store in step with the cores.
#[cfg(test)]
pub(crate) mod update {
    use std::cell::RefCell;

    use super::{Program, Request, STORED, find};

    /// The optimiser's effort for a stored circuit, in hundredths.
    const LONG_SEARCH: u64 = 200;

    thread_local! {
        static REQUESTS: RefCell<Vec<Request>> = RefCell::default();
    }

    pub(in super::super) fn note(request: &Request) {
        if request.is_wide() {
            REQUESTS.with_borrow_mut(|requests| {
                if !requests.contains(request) {
                    requests.push(request.clone());
                }
            });
        }
    }

    /// The wide maps that `build` asks for.
    pub(crate) fn requests_of(build: impl FnOnce()) -> Vec<Request> {
        REQUESTS.take();
        build();
        REQUESTS.take()
    }

    /// Whether the store has a circuit for each request, and no other.
    pub(crate) fn holds_exactly(requests: &[Request]) -> bool {
        requests.len() == STORED.len() && requests.iter().all(|request| find(request).is_some())
    }

    /// The stored paragraph for a request. Only a missing circuit is searched for.
    pub(crate) fn paragraph(request: &Request, first_user: &str) -> String {
        let program: Program = find(request).unwrap_or_else(|| request.search(LONG_SEARCH));
        let line = |words: Vec<String>| words.join(" ");
        let gates = program.gates().into_iter().map(|[a, b]| format!("{a}^{b}"));
        let outputs = program.outputs().into_iter();
        let outputs = outputs.map(|signal| signal.expect("no row of a layer is zero").to_string());
        format!(
            "# {first_user}: {} XORs, against {} after the first pass\narrivals {}\ngates {}\noutputs {}\n",
            program.xor_count(),
            request.search(0).xor_count(),
            line(program.arrivals().iter().map(u32::to_string).collect()),
            line(gates.collect()),
            line(outputs.collect()),
        )
    }
}
