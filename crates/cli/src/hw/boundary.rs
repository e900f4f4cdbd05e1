//! What a user says of the design around a core.

use hwmodel::cells::{Boundary, Library};

/// Changes to the usual [`Boundary`], and the clock. By default there are none.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Surroundings {
    /// Starts from [`Boundary::IDEAL`] in place of the library's own.
    pub is_ideal: bool,
    /// The buffer or inverter that drives each input.
    pub driving_cell: Option<String>,
    /// When the inputs arrive after the clock's edge.
    pub input_delay_ns: Option<f64>,
    /// The load on each output.
    pub output_load_ff: Option<f64>,
    /// How long before the next edge the outputs are needed.
    pub output_delay_ns: Option<f64>,
    /// The clock period.
    pub period_ns: Option<f64>,
}

/// Why [`Surroundings`] cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BoundaryError {
    /// A delay leaves no time for logic.
    #[error("{problem}")]
    NoTimeLeft {
        /// `input` or `output`.
        side: &'static str,
        /// The delay and the period, in words.
        problem: String,
    },
    /// The library refuses them.
    #[error("{problem}")]
    Refused {
        /// Why.
        problem: String,
        /// The cell that drives the inputs unless another is chosen.
        usual_cell: String,
    },
}

impl Surroundings {
    /// Whether they name a cell or a load, which mean nothing without a library.
    pub fn needs_a_library(&self) -> bool {
        self.driving_cell.is_some() || self.output_load_ff.is_some()
    }

    /// Makes these the boundary of `library`.
    pub fn set_in(&self, library: &mut Library) -> Result<(), BoundaryError> {
        let usual = library.boundary().clone();
        let usual_cell = usual.driving_cell.clone().unwrap_or_default();
        let outcome = library.set_boundary(self.applied_to(usual)?);
        outcome.map_err(|error| BoundaryError::Refused {
            problem: error.to_string(),
            usual_cell,
        })
    }

    /// `usual`, with these changes.
    ///
    /// It refuses a delay that leaves no time for logic. An input must also meet a flip-flop's setup time,
    /// and an output must leave one, and those times are the `usual` delays. The two given ones may add up
    /// to more than the period, as no path of a core leads from an input to an output.
    pub fn applied_to(&self, usual: Boundary) -> Result<Boundary, BoundaryError> {
        let (launch, setup) = (usual.input_delay_ns, usual.output_delay_ns);
        let mut boundary = if self.is_ideal {
            Boundary::IDEAL
        } else {
            usual
        };
        boundary.driving_cell = self.driving_cell.clone().or(boundary.driving_cell);
        boundary.input_delay_ns = self.input_delay_ns.unwrap_or(boundary.input_delay_ns);
        boundary.output_load_ff = self.output_load_ff.unwrap_or(boundary.output_load_ff);
        boundary.output_delay_ns = self.output_delay_ns.unwrap_or(boundary.output_delay_ns);
        let delays = [
            ("input", boundary.input_delay_ns, setup),
            ("output", boundary.output_delay_ns, launch),
        ];
        for (side, delay, flip_flop) in delays {
            if let Some(period) = self.period_ns.filter(|&period| delay + flip_flop >= period) {
                let mut problem = format!(
                    "an {side} delay of {delay} ns leaves no time in a period of {period} ns"
                );
                if delay < period {
                    problem += &format!(", of which a flip-flop takes {flip_flop} ns");
                }
                return Err(BoundaryError::NoTimeLeft { side, problem });
            }
        }
        Ok(boundary)
    }
}
