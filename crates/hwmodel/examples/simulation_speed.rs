//! Blocks per second through the gates of the paper's encrypting core, on one thread.
//!
//! The time includes moving blocks into and out of the simulator's lanes.

use std::time::{Duration, Instant};

use hwmodel::cores::{Arch, Direction, Driver, Operation, Spec};
use hwmodel::sim::Simulator;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let core = Spec::new(Arch::Paper, Direction::Enc).build()?;
    let mut driver = Driver::new(core.spec(), Simulator::new(core.netlist()))?;
    driver.load_keys(Operation::Encrypt, &[[0; 16]])?;
    let mut blocks: Vec<_> = (0..1 << 14).map(u128::to_be_bytes).collect();

    let (start, mut passes) = (Instant::now(), 0);
    while start.elapsed() < Duration::from_secs(2) {
        driver.process(&mut blocks)?;
        passes += 1;
    }
    println!(
        "{:.0}",
        (passes * blocks.len()) as f64 / start.elapsed().as_secs_f64()
    );
    Ok(())
}
