//! Nothing outside its own folder knows Speck, and yet all that takes a recipe works for it.

use std::process::Command;

use hadamix_logic::sim::Simulator;

use super::{
    Arch, AxiWrapper, Direction, DriveError, Driver, GateEncryptor, Operation, Rtl, Spec,
    WrapperError, verify,
};
use crate::round::speck::recipe;

#[test]
fn another_cipher_runs_through_every_schedule() {
    for &direction in Direction::ALL {
        for (pipeline, unroll, latency) in [
            (false, false, 21),
            (true, false, 42),
            (false, true, 22),
            (true, true, 42),
        ] {
            let recipe = recipe(Spec {
                pipeline,
                unroll,
                ..Spec::new(Arch::default(), direction)
            });
            let (core, name) = (recipe.build().unwrap(), recipe.module_name());
            assert_eq!(core.protocol().latency(), latency, "{name}");
            let mut sim = Simulator::new(core.netlist());
            sim.power_up(1);
            let examples = recipe.examples();
            assert_eq!(examples.len(), core.protocol().operations().len());
            assert_eq!(
                verify::known_answers(&recipe, &mut sim, &examples),
                Ok(()),
                "{name}"
            );
            assert_eq!(recipe.random_traffic(sim, 30_000, 0).err(), None, "{name}");
        }
    }
}

#[test]
fn its_testbench_passes_in_icarus() {
    if !test_support::has_program("iverilog") {
        return;
    }
    let recipe = recipe(Spec::new(Arch::default(), Direction::Both));
    let (core, top) = (recipe.build().unwrap(), "speck".parse().unwrap());
    let vectors = [recipe.examples(), recipe.random_vectors(6, 0)].concat();
    let folder = tempfile::tempdir().unwrap();
    let text = core.testbench(&top, &vectors).unwrap() + &core.verilog(&top);
    std::fs::write(folder.path().join("all.v"), text).unwrap();
    let run = |program: &str, file: &str| {
        let output = Command::new(program)
            .arg(file)
            .current_dir(folder.path())
            .output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    run("iverilog", "all.v");
    assert!(run("vvp", "a.out").starts_with("PASS: 8 blocks"));
}

#[test]
fn what_it_lacks_is_refused() {
    let masked = recipe(Spec {
        shares: 2,
        ..Spec::default()
    });
    assert_eq!(
        masked.check().unwrap_err().to_string(),
        "its adders are not masked"
    );
    let recipe = recipe(Spec::default());
    assert!(Rtl::new(&recipe).is_err());
    let wrapper = AxiWrapper::new(&recipe, "speck".parse().unwrap());
    assert_eq!(wrapper.err(), Some(WrapperError::BlockLength(32)));

    let core = recipe.build().unwrap();
    let too_long = Some(DriveError::BlockLength {
        expected: 4,
        found: 16,
    });
    assert_eq!(GateEncryptor::new(&core, &[0; 8]).err(), too_long);
    let mut driver = Driver::new(&recipe, Simulator::new(core.netlist())).unwrap();
    driver.load_keys(Operation::Encrypt, &[[0; 8]]).unwrap();
    assert_eq!(driver.process(&mut [[0; 16]]).err(), too_long);
}
