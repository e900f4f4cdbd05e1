//! Cores in library cells: they still work, and their figures follow the goal.

use hwmodel::cells::{Boundary, Goal, Library, MappedSimulator, Mapper, Performance};
use hwmodel::cores::{Arch, Direction, Spec, verify};

#[cfg(feature = "liberty")]
#[test]
fn three_cells_make_a_core_whatever_their_names() {
    let library =
        Library::from_liberty(include_bytes!("../../../logic/tests/logic/tiny.lib")).unwrap();
    assert_eq!((library.name(), library.nand2_area()), ("tiny", 4.0));
    let spec = Spec::new(Arch::Tower, Direction::Enc);
    let core = spec.build().unwrap();
    let mapped = Mapper::new(&library)
        .goal(Goal::Area)
        .passes(1)
        .map(core.netlist());
    assert!(mapped.cell_counts().into_keys().eq(["BUF", "LATCH", "OR2"]));
    assert!(mapped.verilog(&"top".parse().unwrap()).contains(".R(1'b1)"));
    verify::random_traffic(spec, MappedSimulator::new(&mapped), 128, 1).unwrap();
}

#[test]
fn each_goal_wins_at_its_own_measure_and_the_cores_still_work() {
    let (mut library, spec) = (Library::generic(), Spec::new(Arch::Paper, Direction::Enc));
    library.set_boundary(Boundary::IDEAL).unwrap();
    let core = spec.build().unwrap();
    let [small, fast] = [Goal::Area, Goal::Speed].map(|goal| {
        let mapped = Mapper::new(&library)
            .goal(goal)
            .passes(5)
            .map(core.netlist());
        verify::random_traffic(spec, MappedSimulator::new(&mapped), 256, 2).unwrap();
        Performance::measure(spec, &mapped, 8, 0, &|| {}).unwrap()
    });
    assert!(small.gate_equivalents < fast.gate_equivalents);
    assert!(small.gate_equivalents < core.netlist().counts().gate_equivalents());
    assert!(fast.kbps_per_ge(10) > 1.05 * small.kbps_per_ge(10));
    assert_eq!((fast.latency_cycles, fast.decrypt), (11, None));
}

#[test]
fn gating_the_idle_path_saves_power_and_more_blocks_narrow_the_interval() {
    let library = Library::generic();
    let measure = |gating, blocks: &[usize]| -> Vec<_> {
        let mut spec = Spec::new(Arch::Paper, Direction::Both);
        spec.gating = gating;
        let mapped = Mapper::new(&library)
            .passes(2)
            .map(spec.build().unwrap().netlist());
        let measure = |&blocks| Performance::measure(spec, &mapped, blocks, blocks as u64, &|| {});
        blocks.iter().map(measure).map(Result::unwrap).collect()
    };
    let (gated, ungated) = (measure(true, &[8, 72]), measure(false, &[8]));
    let (rough, fine) = (gated[0].encrypt, gated[1].encrypt);
    assert!(
        fine.margin < rough.margin && (fine.total() - rough.total()).abs() < 2.0 * rough.margin
    );
    assert!(fine.glitches > 0.2 * fine.total());
    assert!(ungated[0].encrypt.total() > 1.05 * fine.total());
    assert!(ungated[0].decrypt.unwrap().total() > 1.05 * gated[1].decrypt.unwrap().total());
}
