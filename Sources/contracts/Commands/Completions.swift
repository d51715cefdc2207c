import ContractBase

extension Command {
  static let completions = Command(
    name: "completions", operands: "bash|zsh|fish", operand: .choice("SHELL", Shell.names),
    summary: "Print the script with which a shell completes commands and flags",
    details: "`make install` and the release's archive put these where the shells look.", options: []
  ) { arguments, terminal in
    guard arguments.positionals.count == 1, let shell = Shell(rawValue: arguments.positionals[0]) else {
      throw UsageError("completions takes one shell: \(listed(Shell.names))")
    }
    try terminal.write(shell.script(for: Completion.all(for: Command.all)))
    return .passed
  }
}

private enum Shell: String, CaseIterable {
  case bash, zsh, fish

  static var names: [String] { allCases.map(\.rawValue) }

  func script(for commands: [Completion]) -> String {
    switch self {
    case .bash: BashCompletions.script(for: commands)
    case .zsh: ZshCompletions.script(for: commands)
    case .fish: FishCompletions.script(for: commands)
    }
  }
}
