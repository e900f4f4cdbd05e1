//! Reading, transforming and writing at the same time, in bounded memory.
//!
//! One thread reads pieces and deals them to the workers in turn. The caller's thread collects
//! them in the same turn, so the order needs no bookkeeping, and hands the buffers back.
//! Where the system refuses a thread, the caller's does all the work.

use std::io::{self, Read, Write};
use std::panic::resume_unwind;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, Builder};

use zeroize::Zeroizing;

/// More workers than this would only wait for the one writer.
const MOST_WORKERS: usize = 8;
/// Room for a tag or for padding, so that a buffer never moves and leaves plaintext behind.
const SPARE_BYTES: usize = 32;

type Buffer = Zeroizing<Vec<u8>>;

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

/// A function that a stream calls as soon as it fails. It returns the error for the stream to return.
///
/// A stream returns only once its reading thread has stopped, which takes as long as the input
/// stalls. A program that will not wait for that reports the failure here, and exits.
pub type OnFailure<'a, E> = &'a dyn Fn(StreamError<E>) -> StreamError<E>;

/// A run of the input. All but the last are full; the last is empty only if the input is.
pub(crate) struct Piece {
    pub(crate) index: u64,
    pub(crate) is_last: bool,
    pub(crate) data: Buffer,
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
        on_failure: OnFailure<E>,
        mut prepare: impl FnMut(&Piece) -> T + Send,
        transform: impl Fn(T, &mut Piece) -> Result<(), E> + Sync,
    ) -> Result<(), StreamError<E>> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let workers = if self.parallel {
            cores.min(MOST_WORKERS)
        } else {
            1
        };
        let mut pieces = Pieces {
            input,
            size: self.piece_size,
            index: 0,
            next_byte: None,
        };

        // The reader starts last, so nothing has been read if a thread is refused.
        let threaded = thread::scope(|scope| -> io::Result<_> {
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
                threads.push(Builder::new().spawn_scoped(scope, work)?);
                to_workers.push(to_worker);
                from_workers.push(from_worker);
            }
            let (recycle, buffers) = channel();
            for _ in 0..2 * workers + 2 {
                let _ = recycle.send(Buffer::default());
            }
            let (pieces, prepare) = (&mut pieces, &mut prepare);
            let reader = Builder::new()
                .spawn_scoped(scope, move || deal(pieces, &buffers, &to_workers, prepare))?;

            let outcome = collect(from_workers, recycle, output).map_err(on_failure);
            // The scope alone would return while the threads are still freeing their memory.
            let read = reader.join().unwrap_or_else(|panic| resume_unwind(panic));
            for thread in threads {
                thread.join().unwrap_or_else(|panic| resume_unwind(panic));
            }
            Ok(outcome.and(read.map_err(StreamError::Read)))
        });
        threaded.unwrap_or_else(|_| run_alone(pieces, output, prepare, transform))?;
        output.flush().map_err(StreamError::Write)
    }
}

fn run_alone<T, E>(
    mut pieces: Pieces,
    output: &mut dyn Write,
    mut prepare: impl FnMut(&Piece) -> T,
    transform: impl Fn(T, &mut Piece) -> Result<(), E>,
) -> Result<(), StreamError<E>> {
    let mut buffer = Buffer::default();
    loop {
        let mut piece = pieces.read(buffer).map_err(StreamError::Read)?;
        transform(prepare(&piece), &mut piece).map_err(StreamError::Data)?;
        output.write_all(&piece.data).map_err(StreamError::Write)?;
        if piece.is_last {
            return Ok(());
        }
        buffer = piece.data;
    }
}

/// Cuts the input into pieces.
struct Pieces<'a> {
    input: &'a mut (dyn Read + Send),
    size: usize,
    index: u64,
    /// Reading one byte too many tells whether a full piece is the last.
    next_byte: Option<u8>,
}

impl Pieces<'_> {
    fn read(&mut self, mut data: Buffer) -> io::Result<Piece> {
        if data.is_empty() {
            data.reserve_exact(self.size + SPARE_BYTES);
        }
        data.resize(self.size + 1, 0);
        data[0] = self.next_byte.unwrap_or(0);
        let carried = usize::from(self.next_byte.is_some());
        let length = carried + fill(self.input, &mut data[carried..], |_| true)?;
        data.truncate(length);
        self.next_byte = data.pop_if(|_| length > self.size);
        self.index += 1;
        Ok(Piece {
            index: self.index - 1,
            is_last: self.next_byte.is_none(),
            data,
        })
    }
}

fn deal<T>(
    pieces: &mut Pieces,
    buffers: &Receiver<Buffer>,
    workers: &[Sender<(T, Piece)>],
    mut prepare: impl FnMut(&Piece) -> T,
) -> io::Result<()> {
    for (buffer, worker) in buffers.iter().zip(workers.iter().cycle()) {
        let piece = pieces.read(buffer)?;
        let is_last = piece.is_last;
        if worker.send((prepare(&piece), piece)).is_err() || is_last {
            break;
        }
    }
    Ok(())
}

/// Writes the pieces until the last, a failure, or a thread's end. Returning drops this end of
/// every channel, which stops the threads.
fn collect<E>(
    workers: Vec<Receiver<Result<Piece, E>>>,
    recycle: Sender<Buffer>,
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

/// Reads until `buffer` is full, the input ends or `wants_more` refuses the bytes so far. Returns
/// their number.
pub(crate) fn fill(
    input: &mut dyn Read,
    buffer: &mut [u8],
    wants_more: fn(&[u8]) -> bool,
) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() && wants_more(&buffer[..filled]) {
        match input.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}
