//! Picks the fastest of the library's ciphers that can run a layer.

use hadamix_gf256::{Backend, LinearLayer, Permutation};
use hadamix_workbench::matrices::DynMatrix;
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

/// `scheme` is the layer's [`built_in`] cipher. The diffusion is for the caller to check.
pub(super) fn fastest(
    layer: &LinearLayer,
    scheme: Option<Scheme>,
    key: &[u8],
    rounds: usize,
    backend: Backend,
) -> Result<Box<dyn Engine>, Error> {
    if rounds == full_rounds(key) {
        if let Some(scheme) = scheme {
            return Ok(Box::new(DynAes::new_weak(scheme, key, backend)?));
        }
        if let Some(hadamard) = hadamard(layer) {
            return Ok(Box::new(SecretMatrixAes::new_weak(
                &hadamard, key, backend,
            )?));
        }
    }
    Ok(Box::new(AnyLayerAes::new_weak(
        layer, key, rounds, backend,
    )?))
}
