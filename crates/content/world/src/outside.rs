//! The `[fetch]` and `[webhooks.*]` of `world.toml`.

use holm_format::{self as format, Instances, Name, Named, Scheme};
use url::Url;

use crate::WorldMap;

pub struct Webhook {
    pub name: String,
    /// The name of its secret.
    pub secret: String,
    pub scheme: Scheme,
    pub map: String,
}

/// Returns origins, such as `https://*.example.org`.
pub(crate) fn build_hosts(fetch: &format::Fetch) -> Vec<String> {
    fetch.hosts.iter().filter_map(origin_of).collect()
}

fn origin_of(host: &Name) -> Option<String> {
    let written = host.text.trim();
    let url = Url::parse(&if written.contains("://") { written.into() } else { format!("https://{written}") }).ok();
    let is_origin = |url: &Url| {
        let name = url.host_str().unwrap_or_default();
        let is_named =
            name.strip_prefix("*.").map_or(!name.contains('*'), |rest| rest.contains('.') && !rest.contains('*'));
        ["http", "https"].contains(&url.scheme())
            && is_named
            && url.as_str() == format!("{}/", url.origin().ascii_serialization())
    };
    match url.filter(is_origin) {
        Some(url) => Some(url.origin().ascii_serialization()),
        None => host.span.expected("a host with no path, such as \"api.example.org\" or \"*.example.org\""),
    }
}

/// `drafted` are those of the maps that could be read.
pub(crate) fn build_webhooks(
    world: &format::World,
    ids: &[&str],
    start: Option<usize>,
    drafted: &[&WorldMap],
) -> Vec<Webhook> {
    let build = |Named { name, value, span }: &Named<format::Webhook>| {
        let webhook = value.as_ref()?;
        let map = ids[webhook.map.as_ref().map_or(start, |map| map.find_in(ids))?];
        if drafted.iter().any(|it| it.id == map && !matches!(it.instances, Instances::One | Instances::WhenFull)) {
            let help = "name a `map` whose `instances` is `one` or `when_full`";
            span.report(format!("`{map}` has no instance that is everyone's, to hear of this"), help);
        }
        Some(Webhook {
            name: name.clone(),
            secret: webhook.secret.value.clone()?,
            scheme: *webhook.scheme,
            map: map.into(),
        })
    };
    world.webhooks.iter().filter_map(build).collect()
}
