//! Judges from addresses alone whether a saved login still works. Paths are compared within one registrable domain,
//! so that a redirect to a country's subdomain passes. In doubt it says no, which costs one more login.

use url::Url;

use crate::{
    error::{Error, Result},
    proto::JudgeLoginRequest,
};

/// Path segments and subdomains that mark a login page, without their punctuation.
const LOGIN_WORDS: &str = "login logon signin wplogin sso oauth oauth2 saml auth authenticate authorize 2fa mfa \
    checkpoint authwall anmelden connexion iniciarsesion entrar accedi inloggen";

struct Location {
    /// The registrable domain; or the host and port, where there is none.
    site: String,
    host: String,
    /// The segments of the path, and then those of a hash route.
    path: Vec<String>,
}

/// Whether the addresses show a signed-in user, and why. The expected element is for the caller to check.
pub fn judge_urls(request: &JudgeLoginRequest) -> Result<(bool, String)> {
    let target = Location::parse("target_url", &request.target_url)?;
    let optional = |name, url: &str| (!url.is_empty()).then(|| Location::parse(name, url)).transpose();
    let login = optional("login_url", &request.login_url)?;
    let requested = optional("requested_url", &request.requested_url)?;
    if request.landed_url.is_empty() {
        return Err(Error::invalid("landed_url is empty; give the address where the browser ended up"));
    }
    let Ok(landed) = Location::parse("landed_url", &request.landed_url) else {
        return Ok((false, "the page did not load".into()));
    };
    let asked_login = login.as_ref().zip(requested).is_some_and(|(login, requested)| login.is_exactly(&requested));
    let has_witness = !request.expected.is_empty();

    let (signed_in, reason) = match &login {
        Some(login) if login.is_exactly(&target) && landed.is_like(login) => match has_witness {
            true => (true, "the login and the target share one address, so only the expected element can tell"),
            false => (false, "the login and the target share one address; name an element that shows when signed in"),
        },
        _ if landed.is_exactly(&target) => (true, "the target loaded"),
        Some(login) if landed.is_like(login) => (false, "the browser is on the login page"),
        _ if landed.site != target.site => (false, "the browser was sent to another site"),
        _ if landed.login_words().any(|word| !target.login_words().any(|own| own == word)) => {
            (false, "the browser was sent to a login page")
        }
        _ if asked_login => (true, "the login page redirected away"),
        _ if landed.path.len() < target.path.len() && target.path.starts_with(&landed.path) && !has_witness => {
            (false, "the target redirected to a page above it")
        }
        _ => (true, "the target loaded without a redirect to a login page"),
    };
    Ok((signed_in, reason.into()))
}

impl Location {
    fn parse(field: &str, text: &str) -> Result<Self> {
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or_else(|| Error::invalid(format!("{field} must be an http or https URL")))?;
        let host = url.host_str().unwrap_or_default().to_owned();
        let site = match url.domain().and_then(psl::domain_str) {
            Some(domain) => domain.to_owned(),
            None => format!("{host}:{}", url.port().unwrap_or_default()),
        };
        let route = url.fragment().and_then(|fragment| fragment.trim_start_matches('!').strip_prefix('/'));
        let route = route.and_then(|route| route.split('?').next()).unwrap_or_default();
        let segments = url.path().split('/').chain(route.split('/')).filter(|segment| !segment.is_empty());
        let path = segments.map(|segment| segment.split(';').next().unwrap_or_default().to_lowercase()).collect();
        Ok(Self { site, host, path })
    }

    fn is_like(&self, other: &Self) -> bool {
        self.site == other.site && self.path == other.path
    }

    fn is_exactly(&self, other: &Self) -> bool {
        self.is_like(other) && self.host == other.host
    }

    fn login_words(&self) -> impl Iterator<Item = String> {
        let stems = std::iter::once(&self.host).chain(&self.path).filter_map(|part| part.split('.').next());
        stems.map(|stem| stem.replace(['-', '_'], "")).filter(|stem| LOGIN_WORDS.split(' ').any(|word| word == stem))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn signed_in(target: &str, login: &str, requested: &str, landed: &str) -> bool {
        let url = |rest: &str| if rest.is_empty() { String::new() } else { format!("https://{rest}") };
        let request = JudgeLoginRequest {
            target_url: url(target),
            login_url: url(login),
            requested_url: url(requested),
            landed_url: url(landed),
            ..Default::default()
        };
        judge_urls(&request).unwrap().0
    }

    #[test]
    fn the_target_must_load_without_a_redirect_to_login() {
        let lands = |landed| signed_in("www.shop.co.uk/account", "", "www.shop.co.uk/account", landed);
        assert!(lands("www.shop.co.uk/account/?tab=1"));
        assert!(lands("de.shop.co.uk/account"));
        assert!(lands("www.shop.co.uk/account/overview"));
        assert!(!lands("www.shop.co.uk/users/sign_in?next=/account"));
        assert!(!lands("www.shop.co.uk/account#/login"));
        assert!(!lands("login.shop.co.uk/account"));
        assert!(!lands("www.shop.co.uk/"));
        assert!(!lands("other.co.uk/account"));
    }

    #[test]
    fn the_login_page_must_redirect_away() {
        let lands = |landed| signed_in("www.shop.com/feed", "www.shop.com/door", "www.shop.com/door", landed);
        assert!(lands("www.shop.com/"));
        assert!(!lands("fr.shop.com/door/"));
        assert!(!lands("www.shop.com/door/2fa"));
    }

    #[test]
    fn hosts_decide_where_the_paths_are_equal() {
        assert!(signed_in("app.shop.com", "id.shop.com", "id.shop.com", "app.shop.com"));
        assert!(!signed_in("app.shop.com", "id.shop.com", "app.shop.com", "id.shop.com"));
        assert!(!signed_in("shop.com", "shop.com", "shop.com", "shop.com"));
    }

    #[test]
    fn a_target_may_itself_hold_a_login_word() {
        assert!(signed_in("shop.com/admin/auth/user", "shop.com/admin/login", "", "shop.com/admin/auth/user/1"));
    }
}
