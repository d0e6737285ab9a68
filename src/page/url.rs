//! Addresses without what varies or is secret: a page's origin and route, and a link's destination.

use url::Url;

use super::stable::{fold, is_random};
use crate::error::{Error, Result};

/// Parameters with these in their name hold secrets or tracking, whatever their value looks like.
const SECRET_NAMES: [&str; 14] = [
    "token", "session", "sessid", "secret", "key", "auth", "sig", "nonce", "csrf", "xsrf", "pass", "code", "utm_",
    "email",
];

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

    /// A link's target as an absolute URL where that can be known, safe to show.
    pub fn absolute(&self, href: &str) -> String {
        redact(self.url.as_ref().and_then(|base| base.join(href).ok()).as_ref().map_or(href, Url::as_str))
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
            if self.ids.iter().any(|id| id == part) { Some(":id") } else { is_token(part).then_some(":token") }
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

/// The address without credentials, tokens or secret parameters.
pub fn redact(href: &str) -> String {
    match href.trim().split_once(':') {
        Some((scheme, _)) if ["javascript", "data"].iter().any(|name| scheme.eq_ignore_ascii_case(name)) => {
            format!("{scheme}:")
        }
        _ => rewrite(href.trim(), |part| is_token(part).then_some(":token")),
    }
}

/// Replaces path segments and parameter values, and drops credentials and secret parameters.
fn rewrite(href: &str, replacement: impl Fn(&str) -> Option<&'static str>) -> String {
    let (path, mut rest) = href.split_at(href.find(['?', '#']).unwrap_or(href.len()));
    let (mut out, path) = match path.split_once("//").filter(|(scheme, _)| !scheme.contains('/')) {
        Some((scheme, after)) => {
            let (authority, path) = after.split_at(after.find('/').unwrap_or(after.len()));
            (format!("{scheme}//{}", authority.rsplit('@').next().unwrap_or_default()), path)
        }
        None => (String::new(), path),
    };
    out += &map_segments(path, &replacement);
    let mut dropped_start = false;
    while let Some(separator) = rest.chars().next() {
        let (piece, after) = rest[1..].split_at(rest[1..].find(['?', '#', '&']).unwrap_or(rest.len() - 1));
        rest = after;
        let kept = match piece.split_once('=') {
            Some((name, _)) if is_secret_name(name) => {
                dropped_start |= separator == '?';
                continue;
            }
            Some((name, value)) => format!("{name}={}", map_segments(value, &replacement)),
            None => map_segments(piece, &replacement),
        };
        out.push(if std::mem::take(&mut dropped_start) && separator == '&' { '?' } else { separator });
        out += &kept;
    }
    out
}

fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    matches!(name.as_str(), "sid" | "state" | "otp" | "jwt" | "ticket" | "hash")
        || SECRET_NAMES.iter().any(|secret| name.contains(secret))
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
        || segment.contains('@')
        || is_token(segment)
}

/// Long and random enough to be a secret. A slug of words with a number in it is not.
fn is_token(text: &str) -> bool {
    let parts = || text.split(|c: char| !c.is_ascii_alphanumeric());
    let is_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let is_encoded_text = text.matches('%').count() * 4 > text.len();
    let random: usize = parts().filter(|part| is_random(part)).map(str::len).sum();
    text.len() >= 12
        && !is_encoded_text
        && random >= 12
        && (parts().any(|part| is_random(part) && !is_number(part)) || random >= 20)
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
    }

    #[test]
    fn a_destination_templates_only_the_pages_own_ids() {
        let address = Address::parse("https://shop.example/orders/123").unwrap();
        assert_eq!(address.destination("https://shop.example/orders/123/items/9"), "/orders/:id/items/9");
        assert_eq!(address.destination("javascript:void(0)"), "");
    }

    #[test]
    fn secrets_are_redacted() {
        assert_eq!(redact("https://u:p@a.example/x;jsessionid=1?token=abc&page=2"), "https://a.example/x?page=2");
        assert_eq!(redact("/confirm/9f86d081884c7d659a2feaa0c55ad015"), "/confirm/:token");
        assert_eq!(redact("/news/2019-04-12-spring-sale?page=2#top"), "/news/2019-04-12-spring-sale?page=2#top");
    }
}
