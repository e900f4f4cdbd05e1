//! Every AES core against NIST's response files, which are not part of the project.

use crate::support::{aes_specs, all_aes_specs, masked_specs, nist_vectors, switched_on};
use hwmodel::cores::{Arch, Direction, KeySize, Spec, verify};

fn assert_nist_answers(specs: Vec<Spec>, runs_monte_carlo: impl Fn(&Spec) -> bool) {
    let Some(folder) = test_support::shared_path("vectors/nist") else {
        return;
    };
    for spec in specs {
        let mut sim = switched_on(&spec.build().unwrap());
        let monte_carlo = runs_monte_carlo(&spec).then_some(("MCT", 1000));
        for (kind, passes) in [("GFSbox", 1), ("VarTxt", 1)]
            .into_iter()
            .chain(monte_carlo)
        {
            let vectors = nist_vectors(&folder, kind, &spec);
            assert_eq!(
                verify::chained_answers(spec, &mut sim, &vectors, passes),
                Ok(()),
                "{spec}: {kind}"
            );
        }
    }
}

#[test]
fn the_cores_give_the_nist_answers() {
    assert_nist_answers(aes_specs(), |spec| {
        let stands_for_pipelines = spec.arch == Arch::Paper && spec.key_size == KeySize::Bits128;
        !spec.unroll && (!spec.pipeline || stands_for_pipelines)
    });
}

#[test]
#[ignore = "exhaustive: scripts/test runs it"]
fn every_core_gives_the_nist_answers() {
    // A chain of blocks leaves nine tenths of an unrolled core idle, but all of it is simulated.
    let mut chained = Spec::new(Arch::Paper, Direction::Both);
    chained.unroll = true;
    assert_nist_answers(all_aes_specs(), |&spec| !spec.unroll || spec == chained);
}

#[test]
fn the_masked_cores_give_the_nist_answers() {
    assert_nist_answers(masked_specs(), |_| false);
}
