//! `textem report`: what the page holds, and what it does in a browser.

#[cfg(unix)]
mod browser;
#[cfg(unix)]
mod clicks;
mod content;
mod workspace;
