fn main() -> std::process::ExitCode {
    agent_tutor::cli::main()
}
