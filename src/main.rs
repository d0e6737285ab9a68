<<<<<<< HEAD
fn main() {}
=======
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    selectord::cli::main()
}
>>>>>>> afb9ae9 (Keep, recognise and heal resolutions in the cache)
