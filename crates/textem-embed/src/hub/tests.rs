use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::sync::Mutex;

use super::*;
use crate::Encoder;
use crate::files::Files;

type Log = Arc<Mutex<Vec<String>>>;

/// A hub on this machine. It serves the tiny model as `own/tiny`, and with its weights cut off as `own/cut`. It hangs
/// up on `own/mute`. Gives its address, and the requests that it got.
fn serve() -> (String, Log) {
    let (listener, log) = (TcpListener::bind("127.0.0.1:0").unwrap(), Log::default());
    let hub = (format!("http://{}", listener.local_addr().unwrap()), log.clone());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> =
                BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
            log.lock().unwrap().push(head.join("\n"));
            let (model, rest) = head[0].split(' ').nth(1).unwrap().split_once("/resolve/").unwrap();
            let (revision, file) = rest.split_once('/').unwrap();
            let known = model != "/own/unknown" && ["main", "c0ffee"].contains(&revision);
            let body = fs::read(Path::new("tests/fixtures/tiny").join(file)).ok();
            let body = body.filter(|_| known && file != "config_sentence_transformers.json");
            let (status, body) = body.map_or((404, Vec::new()), |body| (200, body));
            let fields = format!("x-repo-commit: c0ffee\r\ncontent-length: {}\r\nconnection: close", body.len());
            let sent = if model == "/own/cut" { body.len().min(9000) } else { body.len() };
            if model != "/own/mute" {
                let _ = stream.write_all(
                    &[format!("HTTP/1.1 {status} X\r\n{fields}\r\n\r\n").as_bytes(), &body[..sent]].concat(),
                );
            }
        }
    });
    hub
}

fn open(name: &str, revision: Option<&str>, variables: &[(&str, &str)], options: &Options) -> Result<Encoder, Error> {
    let variable = |name: &str| variables.iter().find(|pair| pair.0 == name).map(|pair| pair.1.into());
    let options = Options { cache: Some("off".into()), ..options.clone() };
    Encoder::from_files(Files::on_hub(Repository::new(name, variable)?, revision, &options)?, &options)
}

#[test]
fn a_model_is_downloaded_once_and_no_text_is_sent() {
    let ((endpoint, log), home, events) = (serve(), tempfile::tempdir().unwrap(), Arc::new(Mutex::new(Vec::new())));
    let variables = [("HF_ENDPOINT", &*endpoint), ("HF_HOME", home.path().to_str().unwrap()), ("HF_TOKEN", "made-up")];
    let heard = events.clone();
    let options =
        Options { events: Some(Arc::new(move |event| heard.lock().unwrap().push(event))), ..Options::default() };
    let encoder = open("own/tiny", None, &variables, &options).unwrap();
    assert_eq!((&*encoder.identity().name, encoder.identity().revision.as_deref()), ("own/tiny", Some("c0ffee")));
    let destination = home.path().join("hub/models--own--tiny/snapshots/c0ffee/model.safetensors");
    let bytes = Some(destination.metadata().unwrap().len());
    assert_eq!(
        events.lock().unwrap().last(),
        Some(&Event::Download { file: "model.safetensors".into(), bytes, destination })
    );
    assert!(log.lock().unwrap().drain(..).all(|request| request.contains("Bearer made-up")));

    encoder.encode(&["red"]).unwrap();
    for revision in [None, Some("c0ffee")] {
        assert_eq!(open("own/tiny", revision, &variables, &options).unwrap().identity(), encoder.identity());
    }
    fs::remove_dir_all(home.path().join("hub/models--own--tiny/.no_exist")).unwrap();
    open("own/tiny", None, &[&variables[..], &[("HF_HUB_OFFLINE", "1")]].concat(), &options).unwrap();
    assert!(log.lock().unwrap().is_empty());
}

#[test]
fn each_failure_has_its_error() {
    let ((endpoint, log), home) = (serve(), tempfile::tempdir().unwrap());
    let variables = [("HF_ENDPOINT", &*endpoint), ("HF_HOME", home.path().to_str().unwrap())];
    let failure = |name, revision| open(name, revision, &variables, &Options::default()).unwrap_err();
    for (name, revision) in
        [("own/unknown", None), ("own/tiny", Some("bad")), ("own/tiny", Some("../..")), ("../x", None)]
    {
        assert!(matches!(failure(name, revision), Error::NotFound { .. }), "{name}");
    }
    for name in ["own/mute", "own/cut"] {
        assert!(matches!(failure(name, None), Error::Network { .. }), "{name}");
    }
    assert!(!home.path().join("hub/models--own--cut/snapshots/c0ffee/model.safetensors").exists());
    let offline = open("own/tiny", None, &[&variables[..], &[("HF_HUB_OFFLINE", "1")]].concat(), &Options::default());
    assert_eq!(offline.unwrap_err().to_string(), "cannot download the encoder own/tiny: HF_HUB_OFFLINE is set");

    log.lock().unwrap().clear();
    let small = open("own/tiny", None, &variables, &Options { memory: Some(1000), ..Options::default() });
    assert!(matches!(small, Err(Error::Memory { limit: 1000, .. })));
    assert!(!log.lock().unwrap().concat().contains("safetensors"));
}
