//! Addresses without what varies or is secret: a page's origin and route, and a link's destination.

use url::Url;

use crate::error::{Error, Result};
use crate::text::{
    hash::fold,
    shape::secret::{is_incidental_parameter, is_secret_parameter, is_token},
};

/// Stands for what is hidden. The cache takes a destination that holds it as proof of nothing.
pub(super) const TOKEN: &str = ":token";

/// The most bytes of an origin or a route.
const LONGEST_PART: usize = 1_000;

/// Where a page is.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Address {
    /// Such as `https://shop.example`; empty when the request gave no URL.
    pub origin: String,
    /// The path, and a hash route, with ids and tokens templated: `/orders/:id`.
    pub route: String,
    /// The segments that the route has templated.
    pub ids: Vec<String>,
    url: Option<Url>,
}

impl Address {
    pub fn parse(text: &str) -> Result<Self> {
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let url = Url::parse(text.trim()).map_err(|cause| {
            Error::invalid(format!("url is not an absolute URL ({cause}); write it as https://host/path"))
        })?;
        let origin = match url.origin() {
            origin if origin.is_tuple() => origin.ascii_serialization(),
            _ => format!("{}:", url.scheme()),
        };
        let mut ids = Vec::new();
        let mut template = |path: &str| {
            map_segments(path, |segment| is_id(segment).then(|| ids.push(segment.to_owned())).map(|()| ":id"))
        };
        let mut route = if url.cannot_be_a_base() { String::new() } else { template(url.path()) };
        if route.len() > 1 && route.ends_with('/') {
            route.pop();
        }
        if let Some(hash_route) =
            url.fragment().map(|hash| hash.trim_start_matches('!')).filter(|hash| hash.starts_with('/'))
        {
            route = format!("{route}#{}", template(hash_route.split(['?', '&']).next().unwrap_or_default()));
        }
        Ok(Self { origin: bounded(origin), route: bounded(route), ids, url: Some(url) })
    }

    /// The page's own URL, safe to show.
    pub fn redacted(&self) -> String {
        self.url.as_ref().map(|url| redact(url.as_str())).unwrap_or_default()
    }

    /// A link's target as an absolute URL where that can be known, safe to show. `base` is its document's `<base href>`.
    pub fn absolute(&self, base: Option<&str>, href: &str) -> String {
        let base = base.and_then(|base| Url::options().base_url(self.url.as_ref()).parse(base).ok());
        let base = base.as_ref().filter(|base| !base.cannot_be_a_base()).or(self.url.as_ref());
        redact(base.and_then(|base| base.join(href).ok()).as_ref().map_or(href, Url::as_str))
    }

    /// Where a link leads, in a form that is the same on every page of this route: without secrets or this origin,
    /// and with the ids that the page's own URL holds templated. Empty if it leads nowhere.
    pub fn destination(&self, href: &str) -> String {
        if !leads_somewhere(href) {
            return String::new();
        }
        let href = href.trim();
        let href = href.strip_prefix(&self.origin).filter(|rest| rest.starts_with('/')).unwrap_or(href);
        rewrite(href, |part| {
            let decoded = |text| percent_encoding::percent_decode_str(text);
            if self.ids.iter().any(|id| decoded(id).eq(decoded(part))) {
                Some(":id")
            } else {
                is_token(part).then_some(TOKEN)
            }
        })
    }
}

/// The text, or its start and a hash of the whole, since it is stored.
fn bounded(text: String) -> String {
    match text.len() > LONGEST_PART {
        true => format!("{}~{:016x}", &text[..text.floor_char_boundary(LONGEST_PART / 2)], fold(&text)),
        false => text,
    }
}

/// False for the hrefs that only make an element look like a link.
pub fn leads_somewhere(href: &str) -> bool {
    let href = href.trim();
    !matches!(href, "" | "#" | "#!" | "#0")
        && !href.get(..11).is_some_and(|start| start.eq_ignore_ascii_case("javascript:"))
}

/// The address without credentials, and with a mark for each token and secret value.
pub fn redact(href: &str) -> String {
    match href.trim().split_once(':') {
        Some((scheme, _)) if ["javascript", "data"].iter().any(|name| scheme.eq_ignore_ascii_case(name)) => {
            format!("{scheme}:")
        }
        _ => rewrite(href.trim(), |part| is_token(part).then_some(TOKEN)),
    }
}

/// Replaces path segments and parameter values, hides secret parameters, and drops credentials and tracking.
fn rewrite(href: &str, replacement: impl Fn(&str) -> Option<&'static str>) -> String {
    let (path, rest) = href.split_at(href.find(['?', '#']).unwrap_or(href.len()));
    let (mut out, path) = match path.split_once("//").filter(|(scheme, _)| !scheme.contains('/')) {
        Some((scheme, after)) => {
            let (authority, path) = after.split_at(after.find('/').unwrap_or(after.len()));
            (format!("{scheme}//{}", authority.rsplit('@').next().unwrap_or_default()), path)
        }
        None => (String::new(), path),
    };
    let mut dropped_start = false;
    for (separator, piece) in pieces(path, &['/', ';']).chain(pieces(rest, &['?', '#', '&', ';'])) {
        // A path may also end in base64's padding.
        let parameter = piece.split_once('=').filter(|(name, _)| !is_token(name));
        if parameter.is_some_and(|(name, _)| !matches!(separator, "" | "/") && is_incidental_parameter(name)) {
            dropped_start |= separator == "?";
            continue;
        }
        out += if std::mem::take(&mut dropped_start) && separator == "&" { "?" } else { separator };
        out += &match parameter {
            Some((name, value)) if !value.is_empty() && (is_secret_parameter(name) || nests_secret(value)) => {
                format!("{name}={TOKEN}")
            }
            Some((name, value)) => format!("{name}={}", map_segments(value, &replacement)),
            None => map_segments(piece, &replacement),
        };
    }
    out
}

/// Each piece, with the separator before it.
fn pieces<'a>(mut text: &'a str, separators: &'a [char]) -> impl Iterator<Item = (&'a str, &'a str)> {
    std::iter::from_fn(move || {
        let (separator, rest) = text.split_at(usize::from(text.starts_with(separators)));
        let (piece, after) = rest.split_at(rest.find(separators).unwrap_or(rest.len()));
        (!std::mem::replace(&mut text, after).is_empty()).then_some((separator, piece))
    })
}

/// Whether a value is itself an address with a secret parameter, as the page to return to often is.
fn nests_secret(value: &str) -> bool {
    value.contains(['%', '=']) && {
        let decoded = percent_encoding::percent_decode_str(value).decode_utf8_lossy();
        let mut parameters = decoded.split(['?', '#', '&', ';']).filter_map(|piece| piece.split_once('='));
        parameters.any(|(name, _)| is_secret_parameter(name))
    }
}

/// Also drops `;jsessionid=…` and other matrix parameters.
fn map_segments(path: &str, mut replacement: impl FnMut(&str) -> Option<&'static str>) -> String {
    let segments = path.split('/').map(|segment| segment.split(';').next().unwrap_or_default());
    segments.map(|segment| replacement(segment).unwrap_or(segment)).collect::<Vec<_>>().join("/")
}

/// A path segment that names one record rather than a kind of page.
fn is_id(segment: &str) -> bool {
    let digits = segment.bytes().filter(u8::is_ascii_digit).count();
    (digits > 0 && digits == segment.len())
        || (digits >= 3 && !segment.contains('%'))
        || names_a_person(segment)
        || is_token(segment)
}

/// Whether a path holds an e-mail address, escaped once, twice or not at all.
pub fn names_a_person(path: &str) -> bool {
    !path.starts_with("mailto:") && ["@", "%40", "%2540"].iter().any(|at| path.contains(at))
}

/// Whether an address hides nothing, and has had nothing hidden by the browser's capture.
pub fn is_public(address: &str) -> bool {
    !address.contains(TOKEN) && redact(address) == address
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_route_has_no_ids_query_or_credentials() {
        let address = Address::parse("https://ann:pw@shop.example/orders/123/?q=x#/items/77?tab=2").unwrap();
        assert_eq!(
            (address.origin.as_str(), address.route.as_str()),
            ("https://shop.example", "/orders/:id#/items/:id")
        );
        assert_eq!(Address::parse("https://a.example/reset/Zk3hT9qLw2VbX8mN").unwrap().route, "/reset/:id");
        assert_eq!(Address::parse("https://a.example/users/ann%40b.example/edit").unwrap().route, "/users/:id/edit");
    }

    #[test]
    fn a_destination_templates_only_the_pages_own_ids() {
        let address = Address::parse("https://shop.example/orders/123").unwrap();
        assert_eq!(address.destination("https://shop.example/orders/123/items/9"), "/orders/:id/items/9");
        assert_eq!(address.destination("javascript:void(0)"), "");
    }

    #[test]
    fn secrets_are_redacted() {
        assert_eq!(redact("https://u:p@a.example/x;jsessionid=1?utm_id=3&page=2"), "https://a.example/x?page=2");
        assert_eq!(redact("/in?user=ann&pwd=abc;code=7&key="), "/in?user=ann&pwd=:token;code=:token&key=");
        assert_eq!(redact("/in?next=%2Freset%3Ftoken%3Dabc"), "/in?next=:token");
        assert_eq!(redact("/r/Zk3hT9qLw2VbX8mNa1==?t=Zk3hT9qLw2VbX8mN"), "/r/:token?t=:token");
        for kept in ["/posts?author=ann&keyword=tea&zipcode=10115", "/posts;author=ann/?a=log;h=main", "é/ü?"] {
            assert_eq!(redact(kept), kept);
        }
        assert_eq!(redact("/confirm/9f86d081884c7d659a2feaa0c55ad015"), "/confirm/:token");
        assert_eq!(redact("/news/2019-04-12-spring-sale?page=2#top"), "/news/2019-04-12-spring-sale?page=2#top");
    }
}
