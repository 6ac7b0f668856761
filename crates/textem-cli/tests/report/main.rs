//! `textem shares`, and `textem report`: what the page holds, and what it does in a browser.

#[cfg(unix)]
mod browser;
#[cfg(unix)]
mod clicks;
#[path = "../common/mod.rs"]
mod common;
mod content;
#[cfg(unix)]
mod driver;
#[cfg(unix)]
mod evidence;
#[cfg(unix)]
mod keys;
#[cfg(unix)]
mod layout;
mod no_text;
mod planted;
mod rows;
mod shares;
