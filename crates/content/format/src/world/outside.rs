//! The `[fetch]` and `[webhooks.*]` of `world.toml`.

use crate::Span;
use crate::values::*;

tables! {
    pub struct Fetch {
        /// All that `fetch` may reach, as in `"api.example.org"`, `"*.example.org"` or `"http://127.0.0.1:8080"`. Without
        /// `http://`, it is reached by HTTPS.
        hosts: Vec<Name> = list(name("host")).at_most(256, "a world lists at most 256 hosts").or_empty(),
        /// The names for `world.secret`. The value of `KEY` is that of the server's variable `HOLM_SECRET_KEY`.
        secrets: Vec<String> =
            list(text().then(secret_name)).at_most(256, "a world has at most 256 secrets").or_empty(),
    }

    /// It is called by a POST to `/webhooks/NAME`.
    pub struct Webhook {
        /// The name of the secret that signs its calls, whose value comes from the server's variables too.
        secret: Option<String> = text().then(secret_name).required("\"SHOP_HOOK\""),
        /// How its calls are signed.
        scheme: Scheme = keyword().or(Scheme::Standard),
        /// The map whose script hears of it. Its `instances` must be `one` or `when_full`.
        map: Option<Name> = name("map").optional("the start map"),
    }
}

keywords! {
    pub enum Scheme as "way to sign" {
        Standard = "standard",
        GitHub = "github",
        Stripe = "stripe",
    }
}

fn secret_name(name: String, span: &Span) -> Option<String> {
    let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    // The text is not quoted back, in case it is the secret itself.
    if !is_name {
        span.report("this must be the name of a secret, not its value", "use Latin letters, digits and `_`");
    }
    is_name.then(|| name.to_uppercase())
}
