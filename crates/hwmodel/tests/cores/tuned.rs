//! The search behind the tuned cores. The built-in cores are checked with all others in `behaviour.rs`.

use crate::support::aes_crate;
use hwmodel::cells::{Library, Mapper};
use hwmodel::cores::{Arch, Core, Direction, KeySize, Recipe, Spec, verify};
use hwmodel::sim::Simulator;
use hwmodel::tuned::Design;

fn area_times_period(core: &Core) -> f64 {
    let library = Library::generic();
    let mapped = Mapper::new(&library).passes(10).map(core.netlist());
    mapped.gate_equivalents() * mapped.timing().period_ns
}

#[test]
fn a_search_ends_with_a_correct_core() {
    for &direction in Direction::ALL {
        let mut done = 0.0;
        let design = Design::search(direction, 1, 3, |fraction| done = fraction, &false.into());
        let core = design.core();
        let traffic = verify::random_traffic_against(
            core.spec(),
            Simulator::new(core.netlist()),
            20_000,
            0,
            aes_crate,
        );
        assert_eq!(traffic.err(), None, "{direction}");
        assert!(done > 0.95 && done <= 1.0, "{done}");
    }
}

#[test]
fn the_built_in_designs_print_as_they_are_kept() {
    assert_eq!(
        Design::built_in(Direction::Enc).to_string(),
        include_str!("../../src/round/tuned/enc.txt")
    );
    assert_eq!(
        Design::built_in(Direction::Both).to_string(),
        include_str!("../../src/round/tuned/both.txt")
    );
}

#[test]
fn tuned_beats_the_paper_under_the_same_mapper() {
    for &direction in Direction::ALL {
        let [tuned, paper] = [Arch::Tuned, Arch::Paper]
            .map(|arch| area_times_period(&Spec::new(arch, direction).build().unwrap()));
        assert!(tuned < 0.95 * paper, "{direction}: {tuned} against {paper}");
    }
}

#[test]
fn tuned_is_the_default_and_refuses_other_options() {
    let default_arch = |spec| Recipe::from(spec).with_default_arch().spec().arch;
    let mut spec = Spec::default();
    assert_eq!(spec.arch, Arch::Tuned);
    let mut unrolled = spec;
    unrolled.unroll = true;
    assert_eq!(default_arch(unrolled), Arch::Paper);
    spec.key_size = KeySize::Bits256;
    assert_eq!(default_arch(Spec::default()), Arch::Tuned);
    assert_eq!(default_arch(spec), Arch::Paper);
    assert!(
        spec.build()
            .unwrap_err()
            .to_string()
            .contains("use the paper architecture")
    );
}
