//! Who may call what. Without tokens, everyone who can reach the port may do everything.

use std::collections::HashMap;

use crate::{
    config::{Right, Token},
    error::{Error, ErrorKind, Result},
    model::Environment,
};

/// A namespace's name is in every one of its records.
const NAMESPACE_BYTES: usize = 256;

pub struct Access {
    /// By the hash of the secret, so that the time of a look-up says nothing about it.
    grants: HashMap<blake3::Hash, Grant>,
    open: Grant,
}

/// What one token allows.
pub struct Grant {
    pub name: String,
    rights: Vec<Right>,
    /// `None` is every namespace.
    namespaces: Option<Vec<String>>,
}

impl Access {
    pub fn new(tokens: &[Token], environment: Environment) -> Result<Self> {
        let (mut grants, mut problems) = (HashMap::new(), Vec::new());
        for token in tokens {
            let namespaces = Some(token.namespaces.clone()).filter(|names| !names.iter().any(|name| name == "*"));
            let grant = Grant { name: token.name.clone(), rights: token.rights.clone(), namespaces };
            match token.secret(environment).map(|secret| grants.insert(blake3::hash(secret.as_bytes()), grant)) {
                Ok(None) => {}
                Ok(Some(twin)) => problems.push(format!("tokens {:?} and {:?} are the same", twin.name, token.name)),
                Err(problem) => problems.push(problem),
            }
        }
        let rights = vec![Right::Client, Right::Admin, Right::Metrics];
        Error::all(problems).map(|()| Self { grants, open: Grant { name: String::new(), rights, namespaces: None } })
    }

    pub fn is_open(&self) -> bool {
        self.grants.is_empty()
    }

    pub fn identify(&self, secret: Option<&[u8]>) -> Result<&Grant> {
        if self.is_open() {
            return Ok(&self.open);
        }
        let refusal = |message| Error::new(ErrorKind::Unauthenticated, message);
        let secret = secret.ok_or_else(|| {
            refusal("this daemon needs a token; send `authorization: Bearer TOKEN`, or set SELECTORD_TOKEN")
        })?;
        self.grants.get(&blake3::hash(secret)).ok_or_else(|| refusal("this daemon does not know that token"))
    }
}

impl Grant {
    pub fn require(&self, right: Right) -> Result<&Self> {
        if self.rights.contains(&right) {
            return Ok(self);
        }
        Err(self.denial(&format!("lacks the {} right", format!("{right:?}").to_lowercase())))
    }

    pub fn covers(&self, namespace: &str) -> bool {
        self.namespaces.as_ref().is_none_or(|names| names.iter().any(|name| name == namespace))
    }

    /// An empty namespace can mean all of them, so a bound token never passes one on.
    pub fn confine(&self, namespace: &mut String) -> Result<()> {
        if namespace.len() > NAMESPACE_BYTES {
            return Err(Error::limit(format!("namespace is longer than {NAMESPACE_BYTES} bytes; use a shorter name")));
        }
        match &self.namespaces {
            Some(names) if namespace.is_empty() => namespace.clone_from(&names[0]),
            Some(names) if !self.covers(namespace) => {
                return Err(self.denial(&format!("may use only these namespaces: {}", names.join(", "))));
            }
            _ => {}
        }
        Ok(())
    }

    fn denial(&self, why: &str) -> Error {
        Error::new(ErrorKind::PermissionDenied, format!("token {:?} {why}", self.name))
    }
}

/// The credentials of an `authorization` header of the given scheme.
pub fn credentials<'a>(headers: &'a http::HeaderMap, scheme: &str) -> Option<&'a [u8]> {
    let (given, credentials) = headers.get(http::header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    given.eq_ignore_ascii_case(scheme).then(|| credentials.trim().as_bytes())
}
