//! Compiles the kernels of every built-in cipher here, for the feature `precompile`.
//!
//! Only standard AES is always compiled in this crate. The way to any other kernel is generic or
//! `inline`, so it is compiled in each crate that calls it, and a program pays only for what it uses.
//! Naming a kernel in a static compiles it here instead: the compiler then finds this copy of each
//! generic function that is never inlined, and does not make another.
#![allow(dead_code, reason = "these statics only have to be compiled")]

use hadamix_kernels::{batch::Work, traits::Encrypts};

use crate::{
    Aes128, Aes128Gcm, AnyLayerAes, Block, GcmEncryptor, LinearLayer, ModeError, PreparedLayer,
    Scheme, Xts, kernels::Kernels,
};

static BUILT_IN_MATRICES: fn(Scheme) -> &'static Kernels = Scheme::kernels;
static SECRET_MATRICES: fn(usize) -> &'static Kernels = Kernels::secret;
static ANY_LAYER: fn(&AnyLayerAes, &mut Work<'_>) = |cipher, work| cipher.encrypting(work);
static ANY_LAYER_TABLES: fn(&LinearLayer) -> PreparedLayer = PreparedLayer::new;
static ANY_LAYER_KEY: fn(&PreparedLayer, &[u8]) -> bool =
    |layer, key| AnyLayerAes::from_prepared(layer, key).is_ok();

// The kernels of these modes do not depend on the cipher, so one cipher compiles them for all.
static GCM: fn(Aes128, &mut [u8]) -> Result<(), ModeError> =
    |cipher, text| GcmEncryptor::new(&Aes128Gcm::from(cipher), text)?.encrypt(text);
static XTS: fn(&Xts<Aes128>, &mut [u8], Block) = |mode, sector, tweak| {
    _ = mode.encrypt_sector(sector, tweak);
    _ = mode.decrypt_sector(sector, tweak);
};
