//! An element is called absent only with a proof.

use selectord::proto::*;

use crate::site::*;

async fn presence(markup: &str, description: &str) -> Presence {
    let request = ResolveRequest { action: Action::Inspect.into(), ..request(markup, description) };
    Site::new().resolve(request).await.unwrap().presence()
}

#[tokio::test]
async fn what_is_proven_not_to_be_there_is_absent() {
    for (markup, description) in [
        ("<h1>Orders</h1><button>Refresh</button>", "loading spinner"),
        ("<h1>Orders</h1><button>Refresh</button>", "error toast"),
        ("<h1>Orders</h1><button>Refresh</button>", "Archive button"),
        (&table(&["Ann", "Bob"], ""), "Delete button for Quentin"),
        (&table(&["Ann", "Bob"], ""), "fifth Delete button"),
    ] {
        assert_eq!(presence(markup, description).await, Presence::Hidden, "{description}");
    }
}

#[tokio::test]
async fn what_is_only_not_understood_is_never_absent() {
    for (markup, description) in [
        ("<h1>Orders</h1><div class=spinner-border></div>", "loading spinner"),
        ("<h1>Orders</h1><button><svg><path d='M0 0'/></svg></button>", "Delete button"),
        ("<h1>Orders</h1><button>Shut down</button>", "halt this machine"),
        ("<table><tr><th>Fri<td>35<tr><th>Sat<td>22</table>", "visits on Friday"),
        ("<a href=/d>Find a Doctor</a>", "Find a Docter link"),
    ] {
        assert_ne!(presence(markup, description).await, Presence::Hidden, "{description}");
    }
}

#[tokio::test]
async fn a_refusal_lists_guesses_with_descriptions_that_work() {
    let (site, markup) =
        (Site::new(), "<button>Export as PDF</button><button>Export settings</button><a href=/x>Help</a>");
    let refusal = site.resolve(request(markup, "export the quarterly figures somehow")).await.unwrap();
    assert!(refusal.matches.is_empty() && refusal.candidates.len() >= 2, "{refusal:?}");
    for guess in &refusal.candidates {
        assert_eq!(site.resolve(request(markup, &guess.suggestion)).await.unwrap().matches[0].selector, guess.selector);
    }
}
