//! The gates, area, timing and power of cores.

mod figures;

use hwmodel::cells::{Goal, Library, Performance};
use hwmodel::cores::{Arch, Core, DriveError, Recipe, Unsupported};
use rayon::prelude::*;

pub use super::mapping::BoundaryFigures;
use super::mapping::{Mapping, Progress};
pub use figures::{
    BlockFigures, CellPath, CellStep, CoreFigures, GatePath, MappedFigures, PassedOverCell,
    PowerFigures, Report, Throughput,
};

/// A pass of the mapper takes about as long as the power simulation of this many blocks.
const BLOCKS_PER_PASS: usize = 10;

/// The options of `recipe` on each architecture that has them, to compare. `left_out` is told of each
/// of the others, with the reason.
pub fn on_each_architecture(recipe: &Recipe, left_out: impl Fn(Arch, &Unsupported)) -> Vec<Recipe> {
    let recipes = Arch::ALL.iter().filter_map(|&arch| {
        let recipe = recipe.clone().with_arch(arch);
        let checked = recipe.check().inspect_err(|reason| left_out(arch, reason));
        checked.is_ok().then_some(recipe)
    });
    recipes.collect()
}

/// Builds the core of each of `recipes`, on all processors.
pub fn build(recipes: &[Recipe]) -> Result<Vec<Core>, Unsupported> {
    recipes.par_iter().map(Recipe::build).collect()
}

/// Maps each of `cores` for each of `goals`, which take the place of `mapping`'s own, and measures
/// its power over `blocks` random blocks. No figure depends on the other cores or goals.
///
/// # Errors
///
/// If a mapped core breaks its protocol or its masking, which is a bug in the mapper or the
/// library's reader.
pub fn measure(
    cores: &[Core],
    library: &Library,
    mapping: &Mapping,
    goals: &[Goal],
    blocks: usize,
    progress: Progress,
) -> Result<Report, DriveError> {
    let blocks = blocks.max(Performance::MIN_BLOCKS);
    // The first pass of a large core takes seconds.
    progress(0.0);
    // Work is counted in nodes simulated for one block.
    let size = |core: &Core| core.netlist().nodes().len();
    let steps = |core: &Core| {
        BLOCKS_PER_PASS * mapping.passes_for(core) + blocks * core.protocol().operations().len()
    };
    let all_work: f64 = cores
        .iter()
        .map(|core| (goals.len() * size(core)) as f64 * steps(core) as f64)
        .sum();

    let mapped = |core: &Core, goal| {
        let advance = |steps: usize| progress((steps * size(core)) as f64 / all_work);
        let mapper = mapping.mapper(library, mapping.passes_for(core)).goal(goal);
        let mapped = mapper.map_with_progress(core.netlist(), &|| advance(BLOCKS_PER_PASS));
        core.protocol().check_masking(&mapped)?;
        let performance =
            Performance::measure(core.recipe(), &mapped, blocks, mapping.seed, &|| advance(1))?;
        Ok(MappedFigures::new(
            core.protocol(),
            goal,
            &mapped,
            &performance,
        ))
    };
    let figures = |core: &Core| {
        let mapped: Result<_, DriveError> =
            goals.par_iter().map(|&goal| mapped(core, goal)).collect();
        Ok(CoreFigures::new(core, mapping.passes_for(core), mapped?))
    };
    let mut each = cores.iter().map(|core| mapping.passes_for(core));
    let passes = each.next().filter(|&first| each.all(|own| own == first));
    let cores: Result<_, DriveError> = cores.par_iter().with_max_len(1).map(figures).collect();
    Ok(Report {
        library: library.name().into(),
        generic_library: library.is_generic(),
        passed_over: library
            .passed_over()
            .iter()
            .map(|cell| PassedOverCell {
                cell: cell.name().into(),
                reason: cell.reason().into(),
            })
            .collect(),
        passes,
        seed: mapping.seed,
        clock_gating: mapping.clock_gating,
        mapper_options: mapping.options(passes),
        boundary: BoundaryFigures::of(library),
        target_period_ns: mapping.period_ns,
        power_blocks: blocks,
        cores: cores?,
    })
}

#[cfg(test)]
mod tests {
    use hwmodel::cells::Library;
    use hwmodel::cores::{Arch, Direction, Spec};

    use super::{Mapping, measure};

    /// With no goal nothing is mapped, so this shows the default passes without their cost.
    #[test]
    fn a_core_gets_the_same_passes_whatever_it_is_compared_with() {
        let cores = [Arch::Tower, Arch::Table]
            .map(|arch| Spec::new(arch, Direction::Both).build().unwrap());
        let passes = |cores| -> Vec<_> {
            let report = measure(
                cores,
                &Library::generic(),
                &Mapping::default(),
                &[],
                8,
                &|_| {},
            );
            report
                .unwrap()
                .cores
                .iter()
                .map(|core| core.passes)
                .collect()
        };
        assert_eq!(
            passes(&cores),
            [passes(&cores[..1]), passes(&cores[1..])].concat()
        );
    }
}
