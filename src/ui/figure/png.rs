//! A canvas as a PNG file that states its resolution, which journals check and browsers leave out.

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, HtmlCanvasElement};

const METRES_PER_INCH: f64 = 0.0254;
/// The signature and the header chunk, which comes first and has a fixed length.
const HEADER_BYTES: usize = 8 + 25;

pub async fn encode(canvas: &HtmlCanvasElement, dpi: f64) -> Option<Uint8Array> {
    let made = Promise::new(&mut |resolve, reject| {
        if let Err(error) = canvas.to_blob(&resolve) {
            reject.call1(&error, &error).ok();
        }
    });
    let blob: Blob = JsFuture::from(made).await.ok()?.dyn_into().ok()?;
    let buffer = JsFuture::from(blob.array_buffer()).await.ok()?;
    let png = Uint8Array::new(&buffer).to_vec();
    let (header, rest) = png.split_at_checked(HEADER_BYTES)?;
    Some(
        [header, &resolution_chunk(dpi), rest]
            .concat()
            .as_slice()
            .into(),
    )
}

/// The `pHYs` chunk: pixels per metre across and down.
fn resolution_chunk(dpi: f64) -> Vec<u8> {
    let per_metre = ((dpi / METRES_PER_INCH).round() as u32).to_be_bytes();
    let body = [b"pHYs".as_slice(), &per_metre, &per_metre, &[1]].concat();
    let (length, checksum) = (body.len() as u32 - 4, crc32fast::hash(&body));
    [
        length.to_be_bytes().as_slice(),
        &body,
        &checksum.to_be_bytes(),
    ]
    .concat()
}
