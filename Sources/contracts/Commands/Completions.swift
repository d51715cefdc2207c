import ContractBase

extension Command {
  private static let shells = ["bash", "zsh", "fish"]

  static let completions = Command(
    name: "completions", operands: "bash|zsh|fish", operand: .choice("SHELL", shells),
    summary: "Print the script with which a shell completes commands and flags",
    details: "`make install` and the release's archive put these where the shells look.", options: []
  ) { arguments, terminal in
    switch arguments.positionals {
    case ["bash"]: try terminal.write(BashCompletions.script(for: Completion.all))
    case ["zsh"]: try terminal.write(ZshCompletions.script(for: Completion.all))
    case ["fish"]: try terminal.write(FishCompletions.script(for: Completion.all))
    default: throw UsageError("completions takes one shell: \(listed(shells))")
    }
    return .passed
  }
}
