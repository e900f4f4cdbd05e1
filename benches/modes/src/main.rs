//! GCM and XTS beside their peers, as Markdown tables. Usage: `hadamix-mode-benches [BACKEND [PEER...]]`.
//!
//! On a shared host a neighbour can halve the speed for seconds. So every figure is the best of many
//! runs of some microseconds, and all figures take turns throughout.

mod contestants;

use std::{error::Error, hint::black_box, time::Instant};

use contestants::{Contestant, CounterMode, OpenSsl, Tag, on_aws_lc, on_ring};
use involutory_aes::{Aes128Scheme1, Backend, Gcm, InvolutoryAes, Xts, matrices};

const KEY: &[u8; 64] = b"Sixty-four bytes make the two keys of XTS with AES at 256 bits..";
const PEERS: [&str; 4] = ["OpenSSL", "aws-lc-rs", "ring", "graviola"];
const KIB_16: usize = 16 << 10;

/// How often each figure has its turn, and the runs in a turn. The first of those warms the CPU up.
const TURNS: usize = 120;
const RUNS: usize = 4;

/// A named mode, and its best speeds so far in GB/s, encrypting and decrypting.
struct Entry {
    name: String,
    mode: Box<dyn Contestant>,
    best: [f64; 2],
}

fn entry(name: &str, mode: impl Contestant + 'static) -> Entry {
    Entry {
        name: name.into(),
        mode: Box::new(mode),
        best: [0.0; 2],
    }
}

impl Entry {
    /// Encrypts `text` over and over, and then undoes that, so that every tag is a right one.
    fn run(&mut self, text: &mut [u8], tags: &mut [Tag]) {
        let start = Instant::now();
        for (number, tag) in tags.iter_mut().enumerate() {
            self.mode.encrypt(number as u64, black_box(text), tag);
        }
        let middle = Instant::now();
        for (number, tag) in tags.iter().enumerate().rev() {
            self.mode.decrypt(number as u64, black_box(text), tag);
        }
        for (best, time) in self.best.iter_mut().zip([middle - start, middle.elapsed()]) {
            *best = best.max((text.len() * tags.len()) as f64 / time.as_nanos() as f64);
        }
    }

    /// The ciphertext and the tag of one message.
    fn answer(&mut self, bytes: usize) -> (Vec<u8>, Tag) {
        let (mut text, mut tag) = (vec![7; bytes], [0; 16]);
        self.mode.encrypt(1, &mut text, &mut tag);
        (text, tag)
    }
}

/// Ours, and then what it is compared with.
struct Race {
    name: String,
    bytes: usize,
    entries: Vec<Entry>,
}

impl Race {
    fn turn(&mut self, text: &mut [u8]) {
        let mut tags = vec![[0; 16]; 8 * KIB_16 / (self.bytes + 512)];
        for entry in &mut self.entries {
            (0..RUNS).for_each(|_| entry.run(&mut text[..self.bytes], &mut tags));
        }
    }

    fn print(&self) {
        let both = |[encrypt, decrypt]: [f64; 2]| format!("{encrypt:.2} / {decrypt:.2}");
        let (ours, others) = self.entries.split_first().expect("ours is the first");
        let fastest = |way: usize| {
            others
                .iter()
                .map(|other| other.best[way])
                .fold(0.0, f64::max)
        };
        let ratios = both([0, 1].map(|way| ours.best[way] / fastest(way)));
        let others = Vec::from_iter(
            others
                .iter()
                .map(|other| format!("{} {}", other.name, both(other.best))),
        );
        let (name, bytes) = (&self.name, self.bytes);
        println!(
            "| {name}, {bytes} B | {} | {ratios} | {} |",
            both(ours.best),
            others.join("; ")
        );
    }
}

type Aes<const KEY_BYTES: usize> = InvolutoryAes<matrices::Aes, 4, KEY_BYTES>;

/// The races with other libraries, which must all give our bytes.
fn races_with_peers<const KEY_BYTES: usize>(
    backend: Backend,
    peers: &[String],
) -> Result<Vec<Race>, Box<dyn Error>>
where
    Xts<Aes<KEY_BYTES>>: Contestant,
{
    let (keys, bits) = (&KEY.as_chunks::<KEY_BYTES>().0[..2], 8 * KEY_BYTES);
    let aes = |which: usize| Aes::with_backend(&keys[which], backend);
    let mut races = Vec::new();
    for bytes in [KIB_16, 1500, 64] {
        let (name, key) = (format!("AES-{bits}-GCM"), &keys[0]);
        // A peer that is left out is not even keyed: its wide instructions could slow the others' narrow ones.
        let mut entries = vec![entry("ours", Gcm::<_>::from(aes(0)?))];
        for peer in peers {
            entries.push(match peer.as_str() {
                "OpenSSL" => entry(peer, OpenSsl::<true>::new(&name, key)),
                "aws-lc-rs" => entry(peer, on_aws_lc(key)),
                "ring" => entry(peer, on_ring(key)),
                "graviola" => entry(peer, graviola::aead::AesGcm::new(key)),
                _ => return Err(format!("the peers are {}", PEERS.join(", ")).into()),
            });
        }
        races.push(Race {
            name,
            bytes,
            entries,
        });
    }
    for bytes in [KIB_16, 4096, 512] {
        let name = format!("AES-{bits}-XTS");
        let entries = vec![
            entry("ours", Xts::from_ciphers(aes(0)?, aes(1)?)),
            entry("OpenSSL", OpenSsl::<false>::new(&name, keys.as_flattened())),
        ];
        races.push(Race {
            name,
            bytes,
            entries,
        });
    }
    for Race {
        name,
        bytes,
        entries,
    } in &mut races
    {
        let ours = entries[0].answer(*bytes);
        for peer in &mut entries[1..] {
            assert!(
                peer.answer(*bytes) == ours,
                "{} differs in {name}",
                peer.name
            );
        }
    }
    Ok(races)
}

/// Scheme 1 has no peer, so it races its own counter mode.
fn races_of_scheme1(backend: Backend) -> Result<[Race; 2], Box<dyn Error>> {
    let cipher = Aes128Scheme1::with_backend(&KEY.as_chunks().0[0], backend)?;
    let for_tweaks = Aes128Scheme1::with_backend(&KEY.as_chunks().0[1], backend)?;
    let ours = [
        entry("GCM", Gcm::<_>::from(cipher.clone())),
        entry("XTS", Xts::from_ciphers(cipher.clone(), for_tweaks)),
    ];
    Ok(ours.map(|ours| Race {
        name: format!("Scheme 1 in {}", ours.name),
        bytes: KIB_16,
        entries: vec![ours, entry("its own CTR", CounterMode(cipher.clone()))],
    }))
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let backend = arguments
        .next()
        .map_or(Ok(Backend::detect()), |name| name.parse())?;
    let mut peers = Vec::from_iter(arguments);
    if peers.is_empty() {
        peers.extend(PEERS.map(String::from));
    }
    let mut races = races_with_peers::<16>(backend, &peers)?;
    races.extend(races_with_peers::<32>(backend, &peers)?);
    races.extend(races_of_scheme1(backend)?);

    let mut room = vec![0x5a; KIB_16 + 64];
    let start = room.as_ptr().align_offset(64);
    for _ in 0..TURNS {
        races
            .iter_mut()
            .for_each(|race| race.turn(&mut room[start..]));
    }
    let version = openssl::version::version();
    println!("\nGB/s on {backend}, encrypt / decrypt, with {version}\n");
    println!("| Job | Ours | ÷ the fastest other | The others |\n|---|--:|--:|---|");
    races.iter().for_each(Race::print);
    Ok(())
}
