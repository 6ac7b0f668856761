//! The libraries' messages, with flags for the settings that they name.

use textem_corpus::Message;

pub fn worded(message: &Message) -> String {
    message.worded(&|setting, value| Some(flag(setting, value)))
}

/// A flag is named like its setting, unless it is listed here.
fn flag(setting: &str, value: Option<&str>) -> String {
    let flag = match (setting, value) {
        ("multi_label", Some("false")) => return "--single-label".into(),
        ("header", Some("false")) => return "--no-header".into(),
        (_, Some("false")) if let Some(what) = setting.strip_prefix("drop_") => {
            return flag(&format!("keep_{what}"), None);
        }
        ("topic" | "class", _) => return format!("the {setting}"),
        ("topics" | "groups", _) => "-k".into(),
        ("fits", _) => "--seeds".into(),
        ("format", _) => "--input-format".into(),
        ("languages", _) => "--language".into(),
        ("seeds", _) => "--words".into(),
        ("text_columns", _) => "--text-column".into(),
        ("top_words", _) => "--top".into(),
        ("vocabulary", _) => "--vocab".into(),
        _ => format!("--{}", setting.replace('_', "-")),
    };
    value.filter(|&value| value != "true").map_or(flag.clone(), |value| format!("{flag} {value}"))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use clap::CommandFactory;

    fn flags(command: &clap::Command) -> Vec<String> {
        let own = command.get_arguments().flat_map(|argument| {
            [argument.get_long().map(|long| format!("--{long}")), argument.get_short().map(|short| format!("-{short}"))]
        });
        own.flatten().chain(command.get_subcommands().flat_map(flags)).collect()
    }

    /// The lines of code under a folder that hold a string.
    fn lines_with_strings(path: &Path) -> Vec<String> {
        if let Ok(entries) = path.read_dir() {
            return entries.flat_map(|entry| lines_with_strings(&entry.unwrap().path())).collect();
        }
        let source = std::fs::read_to_string(path).unwrap();
        source.lines().filter(|line| line.contains('"') && !line.trim().starts_with("//")).map(Into::into).collect()
    }

    #[test]
    fn no_library_names_a_flag_and_each_setting_in_a_message_has_one() {
        let (flags, crates) = (flags(&crate::Cli::command()), Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
        let mut settings = 0;
        for library in ["corpus", "em", "embed", "lda", "nb", "read", "report"] {
            for line in lines_with_strings(&crates.join(format!("textem-{library}/src"))) {
                assert!(!flags.iter().any(|flag| flag.len() > 2 && line.contains(flag)), "{line}");
                for (setting, _) in line.split(" <").skip(1).filter_map(|rest| rest.split_once('>')) {
                    let (name, value) =
                        setting.split_once('=').map_or((setting, None), |(name, value)| (name, Some(value)));
                    if name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_') {
                        assert!(
                            flags.iter().any(|flag| super::flag(name, value).split(' ').next() == Some(flag)),
                            "{line}"
                        );
                        settings += 1;
                    }
                }
            }
        }
        assert!(settings > 40, "{settings}");
    }
}
