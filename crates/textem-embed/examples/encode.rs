//! `encode MODEL < texts.json > vectors.f32`: a JSON list of texts in, and their vectors out, as raw floats. The
//! seconds of opening and encoding, and the memory that the encoder states, go to the standard error as JSON.

use std::io::{Write, stdin, stdout};
use std::time::Instant;

use textem_embed::{Encoder, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = std::env::args().nth(1).ok_or("name a model")?;
    let texts: Vec<String> = serde_json::from_reader(stdin().lock())?;
    let started = Instant::now();
    let encoder = Encoder::open(&model, &Options::default()).map_err(|error| error.to_string())?;
    let open = started.elapsed().as_secs_f64();
    let vectors = encoder.encode(&texts.iter().map(String::as_str).collect::<Vec<_>>())?;
    let encode = started.elapsed().as_secs_f64() - open;
    eprintln!("{}", serde_json::json!({"open": open, "encode": encode, "memory": encoder.memory()}));
    Ok(stdout().write_all(bytemuck::cast_slice(&vectors))?)
}
