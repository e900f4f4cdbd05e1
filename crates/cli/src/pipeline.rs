//! Reading, transforming and writing at the same time, in bounded memory.
//!
//! One thread reads pieces and deals them to the workers in turn. The caller's thread collects
//! them in the same turn, so the order needs no bookkeeping, and hands the buffers back.

use std::io::{self, Read, Write};
use std::panic::resume_unwind;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, Builder};

use zeroize::Zeroizing;

/// More workers than this would only wait for the one writer.
const MOST_WORKERS: usize = 8;
/// Room for a tag or for padding, so that a buffer never moves and leaves plaintext behind.
const SPARE_BYTES: usize = 32;

/// Why a stream stopped: its source, its destination or its contents.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StreamError<E> {
    /// The input failed.
    #[error("cannot read: {0}")]
    Read(io::Error),
    /// The output failed.
    #[error("cannot write: {0}")]
    Write(io::Error),
    /// The data is wrong.
    #[error(transparent)]
    Data(E),
}

/// A run of the input. All but the last are full; the last is empty only if the input is.
pub(crate) struct Piece {
    pub(crate) index: u64,
    pub(crate) is_last: bool,
    pub(crate) data: Zeroizing<Vec<u8>>,
}

pub(crate) struct Pipeline {
    pub(crate) piece_size: usize,
    /// If false, one worker sees every piece, in order.
    pub(crate) parallel: bool,
}

impl Pipeline {
    /// Writes each piece as `transform` leaves it, and nothing from the first failure on.
    ///
    /// `prepare` sees the pieces in order, and its result goes to `transform`.
    pub(crate) fn run<T: Send, E: Send>(
        &self,
        input: &mut (dyn Read + Send),
        output: &mut dyn Write,
        prepare: impl FnMut(&Piece) -> T + Send,
        transform: impl Fn(T, &mut Piece) -> Result<(), E> + Sync,
    ) -> Result<(), StreamError<E>> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let workers = if self.parallel {
            cores.min(MOST_WORKERS)
        } else {
            1
        };

        thread::scope(|scope| {
            let (mut to_workers, mut from_workers, mut threads) = (vec![], vec![], vec![]);
            for _ in 0..workers {
                let ((to_worker, jobs), (done, from_worker)) = (channel(), channel());
                let transform = &transform;
                let work = move || {
                    for (prepared, mut piece) in jobs {
                        if done
                            .send(transform(prepared, &mut piece).map(|()| piece))
                            .is_err()
                        {
                            break;
                        }
                    }
                };
                threads.push(
                    Builder::new()
                        .spawn_scoped(scope, work)
                        .map_err(StreamError::Read)?,
                );
                to_workers.push(to_worker);
                from_workers.push(from_worker);
            }
            let (recycle, buffers) = channel();
            for _ in 0..2 * workers + 2 {
                let _ = recycle.send(Zeroizing::new(Vec::new()));
            }
            let reader = Builder::new()
                .spawn_scoped(scope, move || {
                    self.deal(input, &buffers, &to_workers, prepare)
                })
                .map_err(StreamError::Read)?;

            let outcome = collect(from_workers, recycle, output);
            // The scope alone would return while the threads are still freeing their memory.
            let read = reader.join().unwrap_or_else(|panic| resume_unwind(panic));
            for thread in threads {
                thread.join().unwrap_or_else(|panic| resume_unwind(panic));
            }
            outcome?;
            read.map_err(StreamError::Read)?;
            output.flush().map_err(StreamError::Write)
        })
    }

    fn deal<T>(
        &self,
        input: &mut dyn Read,
        buffers: &Receiver<Zeroizing<Vec<u8>>>,
        workers: &[Sender<(T, Piece)>],
        mut prepare: impl FnMut(&Piece) -> T,
    ) -> io::Result<()> {
        // Reading one byte too many tells whether a full piece is the last.
        let mut next_byte = None;
        for ((index, mut data), worker) in (0..).zip(buffers).zip(workers.iter().cycle()) {
            if data.is_empty() {
                data.reserve_exact(self.piece_size + SPARE_BYTES);
            }
            data.resize(self.piece_size + 1, 0);
            data[0] = next_byte.unwrap_or(0);
            let carried = usize::from(next_byte.is_some());
            let length = carried + fill(input, &mut data[carried..])?;
            data.truncate(length);
            next_byte = data.pop_if(|_| length > self.piece_size);
            let piece = Piece {
                index,
                is_last: next_byte.is_none(),
                data,
            };
            if worker.send((prepare(&piece), piece)).is_err() || next_byte.is_none() {
                break;
            }
        }
        Ok(())
    }
}

/// Writes the pieces until the last, a failure, or a thread's end. Returning drops this end of
/// every channel, which stops the threads.
fn collect<E>(
    workers: Vec<Receiver<Result<Piece, E>>>,
    recycle: Sender<Zeroizing<Vec<u8>>>,
    output: &mut dyn Write,
) -> Result<(), StreamError<E>> {
    for result in workers
        .iter()
        .cycle()
        .map_while(|worker| worker.recv().ok())
    {
        let piece = result.map_err(StreamError::Data)?;
        output.write_all(&piece.data).map_err(StreamError::Write)?;
        if piece.is_last {
            break;
        }
        let _ = recycle.send(piece.data);
    }
    Ok(())
}

/// Reads until `buffer` is full or the input ends, and returns the number of bytes.
pub(crate) fn fill(input: &mut dyn Read, buffer: &mut [u8]) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        match input.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}
