//! The options that describe the design around a core.

use hadamix::hw::{BoundaryError, Surroundings};
use hwmodel::cells::Boundary;

use crate::error::Error;

#[derive(clap::Args)]
#[command(next_help_heading = "The design around the core")]
pub(super) struct BoundaryArgs {
    /// The buffer or inverter that drives each input [default: the library's smallest buffer]
    #[arg(long, value_name = "CELL")]
    driving_cell: Option<String>,
    /// When the inputs arrive after the clock's edge [default: a flip-flop's clock-to-output time]
    #[arg(long, value_name = "NS", value_parser = amount, allow_negative_numbers = true)]
    input_delay: Option<f64>,
    /// The load on each output, in femtofarads [default: two of the smallest buffer]
    #[arg(long, value_name = "FF", value_parser = amount, allow_negative_numbers = true)]
    output_load: Option<f64>,
    /// How long before the next edge the outputs are needed [default: a flip-flop's setup time]
    #[arg(long, value_name = "NS", value_parser = amount, allow_negative_numbers = true)]
    output_delay: Option<f64>,
    /// A clock period to meet, with the least area unless --optimize says otherwise
    #[arg(long, value_name = "NS", value_parser = period, allow_negative_numbers = true)]
    pub(super) period: Option<f64>,
    /// Have inputs arrive at the edge whatever their load, and give outputs the whole cycle
    #[arg(long, conflicts_with_all = ["driving_cell", "input_delay", "output_load", "output_delay"])]
    ideal_io: bool,
}

impl BoundaryArgs {
    pub(super) fn is_given(&self) -> bool {
        self.surroundings() != Surroundings::default()
    }

    pub(super) fn surroundings(&self) -> Surroundings {
        let mut given = Surroundings::default();
        given.is_ideal = self.ideal_io;
        given.driving_cell.clone_from(&self.driving_cell);
        given.input_delay_ns = self.input_delay;
        given.output_load_ff = self.output_load;
        given.output_delay_ns = self.output_delay;
        given.period_ns = self.period;
        given
    }
}

pub(super) fn explain(error: BoundaryError) -> Error {
    let hint = match &error {
        BoundaryError::NoTimeLeft { side, .. } => {
            format!("give a longer --period or a shorter --{side}-delay, both in ns")
        }
        BoundaryError::Refused { usual_cell, .. } => {
            format!("--driving-cell takes a name such as {usual_cell:?}")
        }
        _ => return Error::usage(error),
    };
    Error::usage(error).hint(hint)
}

fn amount(text: &str) -> Result<f64, String> {
    let number = text.parse().ok();
    let number = number.filter(|number| (0.0..=Boundary::LIMIT).contains(number));
    number.ok_or(format!(
        "give a number from 0 to {}, without its unit",
        Boundary::LIMIT
    ))
}

fn period(text: &str) -> Result<f64, String> {
    const SHORTEST: f64 = 0.001;
    let number = amount(text).ok().filter(|&ns| ns >= SHORTEST);
    number.ok_or(format!(
        "give a number of nanoseconds from {SHORTEST} to {}, without its unit",
        Boundary::LIMIT
    ))
}
