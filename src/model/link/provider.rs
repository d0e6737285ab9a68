//! Turns a link's settings into an address and a key. A provider's key goes only to that provider's address.

use http::{HeaderMap, HeaderName, HeaderValue, header::AUTHORIZATION};
use secrecy::{ExposeSecret, SecretString};
use url::{Host, Url};

use crate::model::settings::{Environment, LinkSettings, check_seconds, public_name};

/// A smaller context has no room for a page.
const SMALLEST_CONTEXT: usize = 2_048;

#[derive(Debug, Clone, Copy)]
pub(super) struct Dialect {
    /// A header that takes the bare key, in place of a bearer token.
    key_header: Option<&'static str>,
    /// The field that bounds the reply's length.
    pub length_field: &'static str,
    /// Tokens allowed on top of the reply, for models that think first.
    pub thinking_tokens: u32,
    /// Reasoning models refuse any temperature but their own.
    pub takes_temperature: bool,
    pub takes_schema: bool,
    /// Its models think unless they are told not to, which on a local machine outlasts the timeout.
    pub needs_thinking_off: bool,
    /// In tokens. A local server's default is small, and Ollama cuts a longer prompt without a word.
    pub context: usize,
}

const COMPATIBLE: Dialect = Dialect {
    key_header: None,
    length_field: "max_tokens",
    thinking_tokens: 2048,
    takes_temperature: true,
    takes_schema: true,
    needs_thinking_off: false,
    context: 4_096,
};
const HOSTED: Dialect = Dialect { context: 32_768, ..COMPATIBLE };
const OPENAI: Dialect = Dialect { length_field: "max_completion_tokens", takes_temperature: false, ..HOSTED };
const AZURE: Dialect = Dialect { key_header: Some("api-key"), ..OPENAI };
const ANTHROPIC: Dialect = Dialect { takes_temperature: false, takes_schema: false, ..HOSTED };
const GEMINI: Dialect = Dialect { takes_temperature: false, ..HOSTED };
const OLLAMA: Dialect = Dialect { thinking_tokens: 0, needs_thinking_off: true, ..COMPATIBLE };

/// Name, base URL (none: each customer has their own), key variable and dialect.
const PRESETS: [(&str, Option<&str>, Option<&str>, Dialect); 7] = [
    ("openai", Some("https://api.openai.com/v1"), Some("OPENAI_API_KEY"), OPENAI),
    ("anthropic", Some("https://api.anthropic.com/v1"), Some("ANTHROPIC_API_KEY"), ANTHROPIC),
    ("gemini", Some("https://generativelanguage.googleapis.com/v1beta/openai"), Some("GEMINI_API_KEY"), GEMINI),
    ("openrouter", Some("https://openrouter.ai/api/v1"), Some("OPENROUTER_API_KEY"), HOSTED),
    ("azure", None, Some("AZURE_OPENAI_API_KEY"), AZURE),
    ("ollama", Some("http://127.0.0.1:11434/v1"), None, OLLAMA),
    ("llamacpp", Some("http://127.0.0.1:8080/v1"), None, COMPATIBLE),
];

/// A link's settings, understood without the environment.
#[derive(Debug, Clone)]
pub(super) struct Provider {
    pub model: String,
    pub dialect: Dialect,
    base: Option<Url>,
    key_variable: Option<String>,
    headers: HeaderMap,
}

/// Where a link's calls go, and with which key.
#[derive(Debug, Clone)]
pub(super) struct Endpoint {
    base: Url,
    key: SecretString,
    headers: HeaderMap,
}

impl LinkSettings {
    pub fn problems(&self) -> Vec<String> {
        let timeout = check_seconds("a model's timeout_seconds", self.timeout_seconds);
        let context = self.context_tokens.filter(|&tokens| tokens < SMALLEST_CONTEXT);
        let context = context.map(|_| format!("a model's context_tokens must be at least {SMALLEST_CONTEXT}"));
        Provider::parse(self).err().into_iter().chain(timeout.err()).chain(context).collect()
    }
}

impl Provider {
    pub fn parse(settings: &LinkSettings) -> Result<Self, String> {
        let spec = settings.model.as_str();
        let inline = ["@http://", "@https://"].iter().filter_map(|start| spec.find(start)).min();
        let own_base = match (inline, &settings.base_url) {
            (Some(_), Some(_)) => return Err("a model has both `@BASE_URL` and base_url; keep one".into()),
            (Some(at), None) => Some(parse_base(&spec[at + 1..])?),
            (None, base) => base.as_deref().map(parse_base).transpose()?,
        };
        let name = &spec[..inline.unwrap_or(spec.len())];
        let preset = name.split_once(':').and_then(|(provider, model)| {
            let provider = provider.replace(['.', '-'], "");
            PRESETS.iter().find(|preset| preset.0.eq_ignore_ascii_case(&provider)).map(|preset| (preset, model))
        });
        let spec = public_name(spec);
        let (key_variable, headers) = (settings.api_key_env.clone(), parse_headers(settings)?);
        let provider = match (preset, own_base) {
            (Some((&(_, base, usual_key, dialect), model)), None) => Self {
                model: model.into(),
                dialect,
                base: base.map(parse_base).transpose()?,
                key_variable: key_variable.or(usual_key.map(Into::into)),
                headers,
            },
            (Some((&(.., dialect), model)), base) => Self { model: model.into(), dialect, base, key_variable, headers },
            (None, base @ Some(_)) => Self { model: name.into(), dialect: COMPATIBLE, base, key_variable, headers },
            (None, None) => {
                let providers = PRESETS.map(|preset| preset.0).join(", ");
                return Err(format!(
                    "model {spec:?} is neither PROVIDER:NAME nor NAME@http(s)://BASE_URL; the providers are {providers}"
                ));
            }
        };
        if provider.model.trim().is_empty() {
            return Err(format!("model {spec:?} lacks the model's name"));
        }
        Ok(provider)
    }

    /// Greedy decoding gives the same answer each time, but the makers of Qwen3 and Gemini 3 warn that it makes those
    /// loop. Qwen3 gets the values that they advise, and Gemini its default, whoever serves them.
    pub fn sampling(&self) -> &'static [(&'static str, f64)] {
        let model = self.model.to_lowercase().replace(['-', '_'], "");
        match () {
            () if !self.dialect.takes_temperature || model.contains("gemini") => &[],
            () if model.contains("qwen3") => &[("temperature", 0.7), ("top_p", 0.8)],
            () => &[("temperature", 0.0)],
        }
    }

    pub fn endpoint(&self, environment: Environment) -> Result<Endpoint, String> {
        let variable = |name: &str| {
            let value = environment(name).map(|value| value.trim().to_owned());
            value.filter(|value| !value.is_empty()).ok_or_else(|| format!("{name} is not set; export it"))
        };
        let base = match &self.base {
            Some(base) => base.clone(),
            None => {
                let resource = variable("AZURE_OPENAI_ENDPOINT")?;
                let resource = resource.trim_end_matches('/').trim_end_matches("/openai/v1");
                parse_base(&format!("{resource}/openai/v1"))?
            }
        };
        let mut endpoint = Endpoint { base, key: SecretString::default(), headers: self.headers.clone() };
        if let Some(name) = &self.key_variable {
            let key = variable(name)?;
            let (header, text) = match self.dialect.key_header {
                Some(header) => (HeaderName::from_static(header), key.clone()),
                None => (AUTHORIZATION, format!("Bearer {key}")),
            };
            let mut value = HeaderValue::try_from(text)
                .map_err(|_| format!("{name} holds a line break or a control character; set it to the key alone"))?;
            value.set_sensitive(true);
            endpoint.headers.insert(header, value);
            endpoint.key = key.into();
        }
        Ok(endpoint)
    }
}

fn parse_headers(settings: &LinkSettings) -> Result<HeaderMap, String> {
    let header = |(name, value): (&String, &String)| match (HeaderName::try_from(name), HeaderValue::try_from(value)) {
        (Ok(name), Ok(mut value)) => {
            value.set_sensitive(true);
            Ok((name, value))
        }
        _ => Err(format!("a model's header {name:?} has a character that HTTP does not allow in its name or value")),
    };
    settings.headers.iter().map(header).collect()
}

fn parse_base(text: &str) -> Result<Url, String> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or("a model's base URL must look like http://127.0.0.1:8080/v1")?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err("a model's base URL must not hold credentials; name the key's variable in api_key_env".into());
    }
    Ok(url)
}

impl Endpoint {
    pub fn is_loopback(&self) -> bool {
        match self.base.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        }
    }

    pub fn is_encrypted(&self) -> bool {
        self.base.scheme() == "https"
    }

    /// Some servers quote the key that they refuse, or the address that holds it.
    pub fn without_key(&self, text: &str) -> String {
        /// A shorter value in a query or a header is a version or a switch.
        const SHORTEST_KEY: usize = 6;
        let written = self.base.query().unwrap_or_default().split('&').filter_map(|pair| pair.split_once('='));
        let in_query = written.map(|(_, value)| value.into()).chain(self.base.query_pairs().map(|(_, value)| value));
        let in_headers = self.headers.values().filter_map(|value| Some(value.to_str().ok()?.into()));
        let keys = in_query
            .chain(in_headers)
            .filter(|value| value.len() >= SHORTEST_KEY)
            .chain([self.key.expose_secret().into()]);
        keys.filter(|key| !key.is_empty()).fold(text.into(), |text: String, key| text.replace(&*key, "[key]"))
    }
}

/// async-openai's own configuration would send `OPENAI_API_KEY` to any address.
impl async_openai::config::Config for Endpoint {
    fn headers(&self) -> HeaderMap {
        self.headers.clone()
    }

    fn url(&self, path: &str) -> String {
        let mut url = self.base.clone();
        url.set_path(&format!("{}{path}", self.base.path().trim_end_matches('/').trim_end_matches(path)));
        url.into()
    }

    fn query(&self) -> Vec<(&str, &str)> {
        Vec::new()
    }

    fn api_base(&self) -> &str {
        self.base.as_str()
    }

    fn api_key(&self) -> &SecretString {
        &self.key
    }
}

#[cfg(test)]
mod tests {
    use async_openai::config::Config;

    use super::*;

    /// The address and the header of a link, where every variable holds its own name.
    fn call(settings: &LinkSettings) -> (String, String) {
        let environment = |name: &str| match name {
            "AZURE_OPENAI_ENDPOINT" => Some("https://team.example/".into()),
            _ => Some(format!("{name}\n")),
        };
        let endpoint = Provider::parse(settings).unwrap().endpoint(&environment).unwrap();
        let headers = endpoint.headers.iter().map(|(name, value)| format!("{name}: {}", value.to_str().unwrap()));
        (endpoint.url("/chat/completions"), headers.collect())
    }

    #[test]
    fn each_preset_sends_its_own_key() {
        for (spec, host, header) in [
            ("openai:m", "https://api.openai.com/v1/", "authorization: Bearer OPENAI_API_KEY"),
            ("anthropic:m", "https://api.anthropic.com/v1/", "authorization: Bearer ANTHROPIC_API_KEY"),
            ("gemini:m", "https://generativelanguage.googleapis.com/", "authorization: Bearer GEMINI_API_KEY"),
            ("openrouter:a/m:free", "https://openrouter.ai/api/v1/", "authorization: Bearer OPENROUTER_API_KEY"),
            ("azure:m", "https://team.example/openai/v1/", "api-key: AZURE_OPENAI_API_KEY"),
            ("ollama:m:8b", "http://127.0.0.1:11434/v1/", ""),
            ("llama.cpp:m", "http://127.0.0.1:8080/v1/", ""),
        ] {
            let (url, sent) = call(&LinkSettings::new(spec));
            assert!(url.starts_with(host), "{spec} calls {url}");
            assert_eq!(sent, header);
        }
    }

    #[test]
    fn another_address_gets_only_the_key_that_is_named_for_it() {
        let url = "https://proxy.example/v1/chat/completions".to_owned();
        assert_eq!(call(&LinkSettings::new("openai:m@https://proxy.example/v1/")), (url.clone(), String::new()));

        let moved = LinkSettings { base_url: Some("https://proxy.example/v1".into()), ..LinkSettings::new("openai:m") };
        assert_eq!(call(&moved).1, "");
        let keyed = LinkSettings { api_key_env: Some("PROXY_KEY".into()), ..moved };
        assert_eq!(call(&keyed), (url, "authorization: Bearer PROXY_KEY".into()));
    }

    #[test]
    fn malformed_specs_are_explained_without_their_secrets() {
        for (spec, cause) in [
            ("gpt", "PROVIDER:NAME"),
            ("openai:", "lacks the model's name"),
            ("@https://host.example/v1?key=hunter2", "lacks the model's name"),
            ("m@user:hunter2@host.example/v1", "PROVIDER:NAME"),
            ("m@http://", "must look like"),
            ("m@https://user:hunter2@host.example/v1", "credentials"),
        ] {
            let problem = LinkSettings::new(spec).problems().concat();
            assert!(problem.contains(cause) && !problem.contains("hunter2"), "{problem}");
        }
    }
}
