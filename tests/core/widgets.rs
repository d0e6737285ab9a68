//! Rows, columns, labels and values are read alike however they are marked up, and nobody gets round the gate.

use selectord::proto::*;

use crate::{
    model::{Model, Turn::Say},
    site::*,
};

#[tokio::test]
async fn a_widget_is_read_by_its_structure() {
    for (markup, description) in [
        (
            "<div role=grid><div role=row><div role=columnheader>Town</div><div role=columnheader>Size</div></div>
            <div role=row><div role=gridcell it>Oslo</div><div role=gridcell>Large</div></div>
            <div role=row><div role=gridcell>Bodø</div><div role=gridcell>Small</div></div></div>",
            "Town in the first row",
        ),
        ("<table><tr><td><a href=/u>uptime</a><td it>99.2<tr><td><a href=/l>latency</a><td>41</table>", "uptime value"),
        (
            "<div role=menu><p role=menuitemcheckbox><span>Show grid</span> <span>G</span>
            <p role=menuitemcheckbox it><span>Show rulers</span> <span>R</span></div>",
            "Show rulers",
        ),
        ("<nav><a href=/basket it>Basket (4)</a> <a href=/help>Help</a></nav>", "Basket link"),
    ] {
        Site::new().find(markup, description).await;
    }
}

#[tokio::test]
async fn a_models_pick_passes_the_same_gate_as_the_rankers() {
    for (markup, description) in [
        ("<button id=x>Save</button>", "Save and close button"),
        ("<button id=x>Unsubscribe</button>", "Subscribe button"),
        (
            "<ul><li>Ann Lee <button id=x>Drop</button><li>Kim Park <button>Drop</button></ul>",
            "Drop button for Ann Park",
        ),
        ("<ul><li>db-eu-2 <button id=x>Stop</button><li>web <button>Stop</button></ul>", "Stop button for db-eu"),
        ("<ul><li>Ann <button id=x>Drop</button><li>Kim <button>Drop</button></ul>", "Drop button"),
    ] {
        let model = Model::start([(); 3].map(|()| Say(r##"{"candidates": ["#x"]}"##.into()))).await;
        assert_ne!(Site::with_model(&model).find(markup, description).await.outcome(), Outcome::Found);
        Site::new().find(markup, description).await;
    }
}
