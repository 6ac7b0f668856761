//! Downloads from the Hugging Face hub, into the cache that its other clients use.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use atomic_write_file::AtomicWriteFile;
use etcetera::BaseStrategy;
use ureq::http::{Method, Request, Response};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::{Error, Event, Options};

/// One model of the hub.
pub(crate) struct Repository {
    pub name: String,
    /// Its folder in the cache.
    cache: PathBuf,
    /// None when offline.
    pub endpoint: Option<String>,
    token: Option<String>,
    agent: Agent,
}

/// Whether this is safe as one part of a path, and of an address.
pub(crate) fn is_plain(part: &str) -> bool {
    part.starts_with(|first: char| first.is_ascii_alphanumeric())
        && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

impl Repository {
    /// Reads the hub's environment variables through `variable`. A name without an owner is sentence-transformers' own.
    pub fn new(name: &str, variable: impl Fn(&str) -> Option<String>) -> Result<Self, Error> {
        let (owner, model) = name.split_once('/').unwrap_or(("sentence-transformers", name));
        if !is_plain(owner) || !is_plain(model) {
            return Err(Error::NotFound { model: name.into() });
        }
        let variable = |name| variable(name).filter(|value| !value.is_empty());
        let home = variable("HF_HOME").map(PathBuf::from).unwrap_or_else(|| {
            etcetera::base_strategy::Xdg::new()
                .map_or_else(|_| env::temp_dir(), |xdg| xdg.cache_dir())
                .join("huggingface")
        });
        let cache = variable("HF_HUB_CACHE").map_or_else(|| home.join("hub"), PathBuf::from);
        let offline =
            variable("HF_HUB_OFFLINE").is_some_and(|on| ["1", "on", "true", "yes"].contains(&&*on.to_lowercase()));
        #[allow(deprecated, reason = "ring builds in seconds, and public files need no post-quantum key exchange")]
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let agent = Agent::config_builder()
            .tls_config(tls.build())
            .redirect_auth_headers(ureq::config::RedirectAuthHeaders::SameHost)
            .timeout_connect(Some(Duration::from_secs(20)))
            .timeout_recv_response(Some(Duration::from_secs(300)));
        Ok(Self {
            name: format!("{owner}/{model}"),
            cache: cache.join(format!("models--{owner}--{model}")),
            endpoint: (!offline).then(|| variable("HF_ENDPOINT").unwrap_or("https://huggingface.co".into())),
            token: variable("HF_TOKEN").or_else(|| fs::read_to_string(home.join("token")).ok()),
            agent: agent.build().into(),
        })
    }

    /// The folder of a commit's files.
    pub fn snapshot(&self, commit: &str) -> PathBuf {
        self.cache.join("snapshots").join(commit)
    }

    /// The commit of a revision, or of the main branch. The hub is asked only if the cache has none.
    pub fn commit(&self, revision: Option<&str>) -> Result<String, Error> {
        let main = self.cache.join("refs/main");
        let known = revision.map(String::from).or_else(|| fs::read_to_string(&main).ok());
        if let Some(commit) = known.filter(|commit| is_plain(commit) && self.snapshot(commit).is_dir()) {
            return Ok(commit);
        }
        let model = revision.map_or(self.name.clone(), |revision| format!("{} at revision {revision}", self.name));
        let response = match revision.is_none_or(is_plain) {
            true => self.ask(Method::HEAD, revision.unwrap_or("main"), "config.json"),
            false => Err(ureq::Error::StatusCode(404)),
        };
        let response = response.map_err(|error| match error {
            ureq::Error::StatusCode(401 | 403 | 404) => Error::NotFound { model },
            error => self.failure(error),
        })?;
        let commit = response.headers().get("x-repo-commit").and_then(|commit| commit.to_str().ok());
        let commit = commit.filter(|commit| is_plain(commit)).ok_or_else(|| self.failure("the hub names no commit"))?;
        if revision.is_none() {
            self.save(&main, commit.as_bytes())?;
        }
        Ok(commit.into())
    }

    /// Brings a file into the commit's snapshot, unless it is there or the model has none.
    pub fn fetch(&self, commit: &str, file: &str, options: &Options) -> Result<(), Error> {
        let (destination, absent) =
            (self.snapshot(commit).join(file), self.cache.join(".no_exist").join(commit).join(file));
        if destination.exists() || absent.exists() {
            return Ok(());
        }
        match self.ask(Method::GET, commit, file) {
            Ok(response) => {
                let (body, path) = (response.into_body(), destination.clone());
                options.tell(Event::Download { file: file.into(), bytes: body.content_length(), destination });
                self.save(&path, body.into_reader())
            }
            // The mark only saves the next run a question.
            Err(ureq::Error::StatusCode(404)) => self.save(&absent, io::empty()).or(Ok(())),
            Err(error) => Err(self.failure(error)),
        }
    }

    fn ask(&self, method: Method, revision: &str, file: &str) -> Result<Response<Body>, ureq::Error> {
        let endpoint = self.endpoint.as_ref().ok_or(io::Error::other("HF_HUB_OFFLINE is set"))?.trim_end_matches('/');
        let mut request =
            Request::builder().method(method).uri(format!("{endpoint}/{}/resolve/{revision}/{file}", self.name));
        if let Some(token) = &self.token {
            request = request.header("authorization", format!("Bearer {}", token.trim()));
        }
        self.agent.run(request.body(())?)
    }

    /// Writes a file whole or not at all.
    fn save(&self, path: &Path, mut content: impl Read) -> Result<(), Error> {
        fs::create_dir_all(path.with_file_name("")).map_err(Error::io(path))?;
        let (mut file, mut buffer) = (AtomicWriteFile::open(path).map_err(Error::io(path))?, vec![0; 1 << 16]);
        loop {
            match content.read(&mut buffer).map_err(|error| self.failure(error))? {
                0 => return file.commit().map_err(Error::io(path)),
                length => file.write_all(&buffer[..length]).map_err(Error::io(path))?,
            }
        }
    }

    fn failure(&self, reason: impl ToString) -> Error {
        Error::Network { model: self.name.clone(), reason: reason.to_string().trim_start_matches("io: ").into() }
    }
}

#[cfg(test)]
mod tests;
