//! Picks the fastest of the library's ciphers that can run a layer.

use hadamix_gf256::{Backend, LinearLayer, Permutation};
use hadamix_workbench::matrix::DynMatrix;
use involutory_aes::{AnyLayerAes, DynAes, Error, Layer, Scheme, SecretMatrixAes};

use crate::mode::Engine;

/// As FIPS-197 has them, for a key of a length that it allows.
pub(super) fn full_rounds(key: &[u8]) -> usize {
    key.len() / 4 + 6
}

/// The built-in cipher that does the same to every block, however the layer was written down.
pub(super) fn built_in(layer: &LinearLayer) -> Option<Scheme> {
    let candidates = Scheme::ALL.iter().copied();
    candidates
        .filter(|scheme| scheme.layer().size() == layer.column_bytes())
        .find(|&scheme| {
            let own = LinearLayer::from(scheme);
            own.permutation() == layer.permutation() && own.map().columns() == layer.map().columns()
        })
}

/// The layer as an involutory Hadamard matrix in the field of AES, with or without ShiftRows.
fn hadamard(layer: &LinearLayer) -> Option<Layer> {
    let shift_rows = layer.permutation() == Permutation::SHIFT_ROWS;
    if layer.map().polynomial() != Some(0x11b)
        || layer.permutation() != Permutation::shift_rows_if(shift_rows)
    {
        return None;
    }
    let hadamard = Layer::hadamard(DynMatrix::from(layer.map()).hadamard_row()?);
    Some(hadamard.ok()?.with_shift_rows(shift_rows))
}

/// The library's three kinds of kernel, the fastest first.
pub(super) enum Kernels {
    BuiltIn(Scheme),
    Hadamard(Layer),
    AnyLayer,
}

/// All that it takes to make a cipher of the AES family from a key.
pub(super) struct AesSetup<'a> {
    pub(super) kernels: Kernels,
    layer: &'a LinearLayer,
    rounds: usize,
    backend: Backend,
}

impl<'a> AesSetup<'a> {
    /// Picks the kernels for keys as long as `key`. `scheme` is the layer's [`built_in`] cipher.
    pub(super) fn new(
        layer: &'a LinearLayer,
        scheme: Option<Scheme>,
        key: &[u8],
        rounds: usize,
        backend: Backend,
    ) -> Self {
        let kernels = match scheme {
            _ if rounds != full_rounds(key) => Kernels::AnyLayer,
            Some(scheme) => Kernels::BuiltIn(scheme),
            None => hadamard(layer).map_or(Kernels::AnyLayer, Kernels::Hadamard),
        };
        Self {
            kernels,
            layer,
            rounds,
            backend,
        }
    }

    /// The cipher for the classic modes. The caller must check its diffusion.
    pub(super) fn weak(&self, key: &[u8]) -> Result<Box<dyn Engine>, Error> {
        let Self {
            layer,
            rounds,
            backend,
            ..
        } = *self;
        Ok(match &self.kernels {
            Kernels::BuiltIn(scheme) => Box::new(DynAes::new_weak(*scheme, key, backend)?),
            Kernels::Hadamard(layer) => Box::new(SecretMatrixAes::new_weak(layer, key, backend)?),
            Kernels::AnyLayer => Box::new(AnyLayerAes::new_weak(layer, key, rounds, backend)?),
        })
    }

    pub(super) fn built_in(&self, scheme: Scheme, key: &[u8]) -> Result<DynAes, Error> {
        DynAes::with_backend(scheme, key, self.backend)
    }

    pub(super) fn hadamard(&self, layer: &Layer, key: &[u8]) -> Result<SecretMatrixAes, Error> {
        SecretMatrixAes::with_backend(layer, key, self.backend)
    }

    pub(super) fn any_layer(&self, key: &[u8]) -> Result<AnyLayerAes, Error> {
        AnyLayerAes::with_rounds(self.layer, key, self.rounds, self.backend)
    }
}
