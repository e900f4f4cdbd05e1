//! The tower field's matrices and inversion circuit, and the search over them.

use hadamix_gf256::Gf256;
use hwmodel::cores::{Arch, Direction, Spec};
use hwmodel::netlist::{Builder, GateKind};
use hwmodel::sim::{Simulate, Simulator};
use hwmodel::tower::{self, BadBasis, Basis, Rank};

#[test]
fn the_circuit_inverts_all_256_inputs_in_every_basis() {
    let mut b = Builder::new("inversion");
    let a = b.input("a", 8);
    let inverse = tower::invert(&mut b, a.try_into().unwrap());
    b.output("inverse", &inverse);
    let netlist = b.finish().unwrap();
    let counts = netlist.counts();
    assert_eq!(
        (
            counts.total(),
            counts.of(GateKind::Xor),
            counts.gate_equivalents().round()
        ),
        (105, 46, 153.0)
    );
    assert_eq!(netlist.critical_path().gates.len(), 9);

    let mut sim = Simulator::new(&netlist);
    sim.set_bytes("a", &(0..=255).map(|a| [a]).collect::<Vec<_>>())
        .unwrap();
    let words = sim.get_bytes("inverse").unwrap();
    let inverses: Vec<u16> = words
        .as_chunks()
        .0
        .iter()
        .map(|&word| u16::from_be_bytes(word))
        .collect();
    for basis in Basis::all() {
        let (input, output, gamma) = (basis.input(), basis.output(), Gf256::<0x11b>(basis.gamma()));
        for x in 0..=255 {
            // Out(1/In(x)) = 1/(γ²x).
            let found = output.apply_to_byte(inverses[usize::from(input.apply_to_byte(x))]);
            assert_eq!(
                Gf256(found),
                (gamma * gamma * Gf256(x)).inv(),
                "{basis}, {x:02x}"
            );
        }
    }
}

/// The columns come from a separate model of the same equations.
#[test]
fn the_matrices_match_a_worked_example() {
    let basis = Basis::new(0x50, 0x15, 0x6e).unwrap();
    let expected = [
        (basis.input(), "43 27 53 44 b2 25 34 6b"),
        (basis.output(), "83 65 22 4e 8a 74 05 0b 46 3c"),
        (basis.phi(), "2f 90 70 44 8b e6 23 c8 15 18"),
        (basis.omega(3), "0f 14 a9 f6 44 12 be 20 84 08"),
        (basis.psi(), "df 56 a5 ba 3a 99 a1 3b"),
        (basis.lambda(0x0e), "55 06 82 0c dd 4b 8a 50 27 b6"),
        (basis.lambda(0x09), "af e5 cf 04 81 0c dd 55 06 82"),
    ];
    for (map, columns) in expected {
        assert_eq!(
            map.columns()
                .iter()
                .map(|column| format!("{column:02x}"))
                .collect::<Vec<_>>()
                .join(" "),
            columns
        );
    }
    assert_eq!((basis.constant(), basis.inverse_constant()), (0x75, 0x78));
}

#[test]
fn a_two_level_phi_exists_only_with_an_offset() {
    let ranked = tower::search(None, Direction::Both, Rank::Depth, || {}, &false.into());
    let mut two_level: Vec<_> = ranked
        .iter()
        .filter(|c| c.phi_depth() == 2)
        .map(|c| (c.basis().beta(), c.basis().gamma()))
        .collect();
    assert_eq!((ranked.len(), two_level.len()), (2040, 8));
    two_level.sort();
    two_level.dedup();
    assert_eq!(
        two_level,
        [(0x0c, 0x08), (0x50, 0x6e), (0xb0, 0xa2), (0xed, 0xb3)]
    );
}

#[test]
fn the_least_weights_match_a_separate_search() {
    let ranked = tower::search(None, Direction::Both, Rank::Weight, || {}, &false.into());
    let without_offset = ranked
        .iter()
        .find(|candidate| candidate.basis().gamma() == 1)
        .unwrap();
    assert_eq!((ranked[0].weight(), without_offset.weight()), (5448, 5592));
}

#[test]
fn the_cores_use_the_winners_of_the_search() {
    for &direction in Direction::ALL {
        let ranked: Vec<Basis> = tower::search(None, direction, Rank::Depth, || {}, &false.into())
            .iter()
            .map(|c| c.basis())
            .collect();
        let without_offset = ranked.iter().find(|basis| basis.gamma() == 1).unwrap();
        for (arch, best) in [(Arch::Paper, &ranked[0]), (Arch::NoOffset, without_offset)] {
            let header = Spec::new(arch, direction).build().unwrap().header();
            assert!(
                header.contains(&format!("(beta,alpha,gamma): {best}\n")),
                "{header}"
            );
        }
    }
}

#[test]
fn a_basis_is_parsed_or_refused() {
    assert_eq!(
        "0x50, 15,6E".parse::<Basis>().unwrap().to_string(),
        "50,15,6e"
    );
    for text in [
        "",
        "50,15",
        "50,15,6e,01",
        "50,15,100",
        "50,15,+1",
        "é,15,6e",
    ] {
        assert_eq!(text.parse::<Basis>(), Err(BadBasis::Syntax), "{text}");
    }
    assert_eq!(Basis::new(0x50, 0x07, 1), Err(BadBasis::NoIsomorphism));
    assert_eq!(Basis::new(0x50, 0x15, 0), Err(BadBasis::ZeroOffset));
}
