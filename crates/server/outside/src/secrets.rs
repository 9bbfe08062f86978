use std::collections::BTreeMap;
use std::sync::Arc;

use url::form_urlencoded;

/// A world can name only the variables that start with this, so a stranger's world cannot read the others.
pub const SECRET_PREFIX: &str = "HOLM_SECRET_";
const REDACTED: &str = "[secret]";

/// Values by name.
#[derive(Clone, Default)]
pub struct Secrets(Arc<BTreeMap<String, String>>);

/// How a value is written into the text that holds it.
#[derive(Clone, Copy)]
pub(crate) enum Escaping {
    None,
    Form,
    Json,
}

impl FromIterator<(String, String)> for Secrets {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        let trimmed = pairs.into_iter().map(|(name, value)| (name.to_uppercase(), value.trim().to_owned()));
        Self(Arc::new(trimmed.filter(|(_, value)| !value.is_empty()).collect()))
    }
}

impl Secrets {
    pub fn from_environment() -> Self {
        let variables =
            std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
        variables.filter_map(|(name, value)| Some((name.strip_prefix(SECRET_PREFIX)?.to_owned(), value))).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// Puts each secret in place of the text that stands for it. `marks` pairs those texts with the secrets' names.
    pub(crate) fn fill_in(&self, text: &str, marks: &[(String, String)], escaping: Escaping) -> Result<String, String> {
        marks.iter().filter(|(mark, _)| text.contains(mark)).try_fold(text.to_owned(), |text, (mark, name)| {
            let missing = || format!("the secret {name} has no value: set the server's variable {SECRET_PREFIX}{name}");
            Ok(text.replace(mark, &escaping.apply(self.get(name).ok_or_else(missing)?)))
        })
    }

    /// Takes every secret out of a text, in each form in which it may have been sent.
    pub(crate) fn redact(&self, text: &str) -> String {
        let mut forms: Vec<String> = self.0.values().cloned().collect();
        // A service may quote the request, and so escape it again. Some escape slashes in JSON too.
        for _ in 0..2 {
            let escaped = |form: &String| {
                [Escaping::Form.apply(form), Escaping::Json.apply(form), Escaping::Json.apply(form).replace('/', "\\/")]
            };
            forms.extend(forms.iter().flat_map(escaped).collect::<Vec<_>>());
            forms.sort();
            forms.dedup();
        }
        // One secret may be a part of another.
        forms.sort_by_key(|form| std::cmp::Reverse(form.len()));
        forms.iter().fold(text.to_owned(), |text, form| text.replace(form, REDACTED))
    }
}

impl Escaping {
    fn apply(self, value: &str) -> String {
        match self {
            Self::None => value.into(),
            Self::Form => form_urlencoded::byte_serialize(value.as_bytes()).collect(),
            Self::Json => {
                let quoted = serde_json::Value::from(value).to_string();
                quoted[1..quoted.len() - 1].into()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Secrets;

    #[test]
    fn a_secret_is_found_in_a_quotation_of_the_request() {
        let secrets = Secrets::from_iter([("KEY".into(), r#"s3"c\r&t"#.into())]);
        let echo = json!({ "echo": json!({ "key": secrets.get("KEY") }).to_string() }).to_string();
        assert_eq!(secrets.redact(&echo), r#"{"echo":"{\"key\":\"[secret]\"}"}"#);
    }
}
