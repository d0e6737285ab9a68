//! The table of RPCs. Routes, rights, namespaces and the command line's calls all come from it, so that no RPC can
//! be reachable one way and unguarded another.

use serde::{Serialize, de::DeserializeOwned};

use crate::{config::Right, error::Result, proto::*, resolver::Resolver};

/// A request message, standing for its RPC.
pub trait Rpc: prost::Message + Default + Serialize + DeserializeOwned + Clone + 'static {
    type Response: prost::Message + Default + Serialize + 'static;

    const NAME: &str;
    /// The request's full name in the protocol.
    const MESSAGE: &str;
    const GRPC_PATH: &str;
    const JSON_PATH: &str;
    const RIGHT: Right;

    fn namespace(&mut self) -> &mut String;

    fn run(self, resolver: &Resolver) -> impl Future<Output = Result<Self::Response>> + Send;
}

/// Something to do once for every RPC.
pub trait Visitor {
    fn visit<R: Rpc>(&mut self);
}

macro_rules! rpcs {
    ($($service:literal, $base:literal, $right:ident {
        $($name:ident $path:literal: $method:ident($request:ident $(in $holder:ident)?) -> $response:ident;)*
    })*) => {
        $($(impl Rpc for $request {
            type Response = $response;

            const NAME: &str = stringify!($name);
            const MESSAGE: &str = concat!(".selectord.v1.", stringify!($request));
            const GRPC_PATH: &str = concat!("/selectord.v1.", $service, "/", stringify!($name));
            const JSON_PATH: &str = concat!($base, $path);
            const RIGHT: Right = Right::$right;

            fn namespace(&mut self) -> &mut String {
                &mut self$(.$holder.get_or_insert_default())?.namespace
            }

            fn run(self, resolver: &Resolver) -> impl Future<Output = Result<$response>> + Send {
                resolver.$method(self)
            }
        })*)*

        pub fn visit_all(visitor: &mut impl Visitor) {
            $($(visitor.visit::<$request>();)*)*
        }
    };
}

// `in` names the field that holds the namespace.
rpcs! {
    "SelectorService", "/v1/", Client {
        Resolve "resolve": resolve(ResolveRequest) -> ResolveResponse;
        ResolveBatch "resolve-batch": resolve_batch(ResolveBatchRequest in shared) -> ResolveBatchResponse;
        Pin "pin": pin(PinRequest) -> PinResponse;
        Report "report": report(ReportRequest) -> ReportResponse;
        Read "read": read(ReadRequest) -> ReadResponse;
        BeginAction "begin-action": begin_action(BeginActionRequest) -> BeginActionResponse;
        FinishAction "finish-action": finish_action(FinishActionRequest) -> FinishActionResponse;
        JudgeLogin "judge-login": judge_login(JudgeLoginRequest) -> JudgeLoginResponse;
    }
    "AdminService", "/v1/admin/", Admin {
        List "list": list(ListRequest in filter) -> ListResponse;
        Show "show": show(ShowRequest) -> Entry;
        Stats "stats": stats(StatsRequest) -> StatsResponse;
        Clear "clear": clear(ClearRequest in filter) -> ClearResponse;
        Prune "prune": prune(PruneRequest in filter) -> ClearResponse;
        Lift "lift": lift(LiftRequest) -> LiftResponse;
        Keep "keep": keep(KeepRequest) -> Entry;
        Export "export": export(ExportRequest in filter) -> ExportResponse;
        Import "import": import(ImportRequest) -> ImportResponse;
    }
}
