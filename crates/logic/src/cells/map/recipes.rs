//! The ways to build a small function from a few cells, found by function alone.
//!
//! A recipe is one cell, or one fed by up to two others, perhaps with an inverter after it. Its
//! inputs are literals: the function's variables in either polarity.

use std::collections::HashMap;
use std::rc::Rc;

use super::models::{FamilyId, Models};
use super::parameters::PARAMETERS;
use crate::sort;
use crate::truth::{self, MAX_VARIABLES, Truth, VARIABLE};

/// Operand `2v` is variable `v` and `2v + 1` its complement. The steps' outputs follow.
pub(super) const LITERALS: usize = 2 * MAX_VARIABLES;
pub(super) const MAX_STEPS: usize = 3;
/// The longest sum of products in which a variable may appear twice, as in a multiplexer.
const MAX_REPEATED_LITERALS: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) family: FamilyId,
    pub(super) operands: [u8; MAX_VARIABLES],
}

#[derive(Clone)]
pub(super) struct Recipe {
    /// The last one gives the result.
    pub(super) steps: Vec<Step>,
    /// Bit `l` is set if literal `l` is read.
    pub(super) literals: u16,
}

/// What stands for a variable while a function is being taken apart.
#[derive(Clone)]
enum Part {
    Literal(u8),
    /// A function of these literals, for one cell to compute.
    Inner(Truth, Vec<u8>),
}

pub(super) struct Recipes<'a> {
    models: &'a Models,
    /// The single cells for each function.
    matches: HashMap<Truth, Vec<Step>>,
    known: HashMap<Truth, Rc<[Recipe]>>,
}

impl<'a> Recipes<'a> {
    pub(super) fn new(models: &'a Models) -> Self {
        let mut matches: HashMap<Truth, Vec<Step>> = HashMap::new();
        for (id, family) in models.families.iter().enumerate() {
            let mut seen = Vec::new();
            for order in permutations(family.arity) {
                let arguments: Vec<_> = order.iter().map(|&v| VARIABLE[v]).collect();
                let permuted = truth::compose(family.function, &arguments);
                if seen.contains(&permuted) {
                    continue;
                }
                seen.push(permuted);
                for negated in 0..1usize << family.arity {
                    let mut step = Step {
                        family: id as FamilyId,
                        operands: [0; MAX_VARIABLES],
                    };
                    let mut function = permuted;
                    for (operand, &variable) in step.operands.iter_mut().zip(&order) {
                        *operand = (2 * variable + (negated >> variable & 1)) as u8;
                        if *operand & 1 == 1 {
                            function = truth::negate_variable(function, variable);
                        }
                    }
                    matches.entry(function).or_default().push(step);
                }
            }
        }
        Self {
            models,
            matches,
            known: HashMap::new(),
        }
    }

    /// The recipes for a function that depends on exactly its first `variables`, small ones first.
    pub(super) fn of(&mut self, function: Truth, variables: usize) -> Rc<[Recipe]> {
        if let Some(recipes) = self.known.get(&function) {
            return Rc::clone(recipes);
        }
        let mut found = self.without_inverter(function, variables, MAX_STEPS - 1);
        for mut steps in self.without_inverter(!function, variables, MAX_STEPS - 2) {
            steps.push(Step {
                family: self.models.inverter,
                operands: [(LITERALS + steps.len() - 1) as u8; MAX_VARIABLES],
            });
            found.push(steps);
        }
        let mut recipes: Vec<_> = found.into_iter().map(|steps| self.ranked(steps)).collect();
        sort::by(&mut recipes, |a, b| a.0.total_cmp(&b.0));
        let recipes = recipes
            .into_iter()
            .take(PARAMETERS.max_recipes)
            .map(|entry| entry.1);
        Rc::clone(self.known.entry(function).or_insert(recipes.collect()))
    }

    /// The recipe with its likely area: a complement is as often at hand as not.
    fn ranked(&self, steps: Vec<Step>) -> (f32, Recipe) {
        let (mut area, mut literals) = (0.0, 0u32);
        for step in &steps {
            area += self.models[self.models.smallest(step.family)].area;
            let operands = &step.operands[..self.models.family(step.family).arity];
            literals |= operands.iter().fold(0, |all, operand| all | 1 << operand);
        }
        let literals = (literals % (1 << LITERALS)) as u16;
        // The odd literals are complements, which need a new inverter about half the time.
        area += (literals & 0xaaaa).count_ones() as f32 * self.models.inverter_area() / 2.0;
        (area, Recipe { steps, literals })
    }

    fn without_inverter(&self, function: Truth, variables: usize, inner: usize) -> Vec<Vec<Step>> {
        let mut found = Vec::new();
        let parts: Vec<_> = (0..variables).map(|v| Part::Literal(2 * v as u8)).collect();
        self.take_apart(function, &parts, inner, 0, &mut found);
        // A sum of products that repeats a variable is treated as if each literal were its own.
        for complement in [0, !0].into_iter().filter(|_| variables <= 3) {
            let cover = truth::prime_cover(function ^ complement, variables);
            let count: usize = cover.iter().map(Vec::len).sum();
            if count > variables && count <= MAX_REPEATED_LITERALS {
                let (mut parts, mut sum) = (Vec::new(), 0);
                for literals in cover {
                    let mut product = !0;
                    for (variable, value) in literals {
                        product &= VARIABLE[parts.len()];
                        parts.push(Part::Literal(2 * variable as u8 + u8::from(!value)));
                    }
                    sum |= product;
                }
                self.take_apart(sum ^ complement, &parts, inner, 0, &mut found);
            }
        }
        found
    }

    /// Matches `function` of `parts`, and again with up to `inner` groups of literals split off.
    /// A group holds no part before `first`, so that each way is found once.
    fn take_apart(
        &self,
        function: Truth,
        parts: &[Part],
        inner: usize,
        first: usize,
        found: &mut Vec<Vec<Step>>,
    ) {
        for top in self.matches.get(&function).into_iter().flatten() {
            found.extend(self.fill_in(*top, parts));
        }
        let literal = |part: &Part| match part {
            Part::Literal(literal) => Some(*literal),
            Part::Inner(..) => None,
        };
        let literals = parts.iter().map_while(literal).count();
        for group in (0..1usize << literals).filter(|_| inner > 0) {
            let size = group.count_ones() as usize;
            let lowest = group.trailing_zeros() as usize;
            if size < 2 || size == parts.len() || lowest < first {
                continue;
            }
            let split = split_off(function, parts.len(), group);
            let has_cell = |f: Truth| [f, !f].iter().any(|f| self.matches.contains_key(f));
            let Some((within, around)) = split.filter(|split| has_cell(split.0)) else {
                continue;
            };
            let members = |wanted| {
                let indices = (0..parts.len()).filter(move |i| (group >> i & 1 == 1) == wanted);
                indices.map(|index| &parts[index])
            };
            let mut rest: Vec<_> = members(false).cloned().collect();
            rest.push(Part::Inner(
                within,
                members(true).filter_map(literal).collect(),
            ));
            self.take_apart(around, &rest, inner - 1, lowest, found);
        }
    }

    /// Every way to feed `top`, whose operands are literals of `parts`.
    fn fill_in(&self, top: Step, parts: &[Part]) -> Vec<Vec<Step>> {
        let mut ways = vec![(Vec::new(), top)];
        for pin in 0..self.models.family(top.family).arity {
            let negated = top.operands[pin] & 1;
            match &parts[usize::from(top.operands[pin] / 2)] {
                Part::Literal(literal) => {
                    for (_, top) in &mut ways {
                        top.operands[pin] = literal ^ negated;
                    }
                }
                Part::Inner(function, literals) => {
                    let cells = self
                        .matches
                        .get(&(function ^ truth::constant(negated == 1)));
                    let mut longer = Vec::new();
                    for (steps, top) in &mut ways {
                        top.operands[pin] = (LITERALS + steps.len()) as u8;
                        for &Step { family, operands } in cells.into_iter().flatten() {
                            let operands = operands.map(|o| literals[usize::from(o / 2)] ^ (o & 1));
                            let steps = steps.iter().copied().chain([Step { family, operands }]);
                            longer.push((steps.collect(), *top));
                        }
                    }
                    ways = longer;
                }
            }
        }
        let finish = |(steps, top): (Vec<Step>, Step)| [steps, vec![top]].concat();
        ways.into_iter().map(finish).collect()
    }
}

/// Writes `function` as `around(others, within(group))` if it can be: that is when fixing the
/// variables of `group` leaves only two different functions of the others.
fn split_off(function: Truth, variables: usize, group: usize) -> Option<(Truth, Truth)> {
    let members = || (0..variables).filter(|v| group >> v & 1 == 1);
    let size = group.count_ones() as usize;
    let (mut within, mut low, mut high) = (0, None, None);
    for row in 0..1usize << size {
        let (mut rest, mut minterm) = (function, !0);
        for (index, variable) in members().enumerate() {
            let value = row >> index & 1 == 1;
            rest = truth::cofactor(rest, variable, value);
            minterm &= VARIABLE[index] ^ truth::constant(!value);
        }
        if *low.get_or_insert(rest) != rest {
            (*high.get_or_insert(rest) == rest).then_some(())?;
            within |= minterm;
        }
    }
    let mut renamed = [0; MAX_VARIABLES];
    let others = (0..variables).filter(|v| group >> v & 1 == 0);
    others.zip(VARIABLE).for_each(|(v, name)| renamed[v] = name);
    let [low, high] = [low?, high?].map(|rest| truth::compose(rest, &renamed[..variables]));
    let select = VARIABLE[variables - size];
    Some((within, high & select | low & !select))
}

fn permutations(count: usize) -> Vec<Vec<usize>> {
    let mut orders = vec![Vec::new()];
    for item in 0..count {
        let insertions = |order: Vec<usize>| {
            (0..=item)
                .rev()
                .map(move |at| [&order[..at], &[item], &order[at..]].concat())
        };
        orders = orders.into_iter().flat_map(insertions).collect();
    }
    orders
}
