import ContractBase

/// The script for fish. Its texts must hold no backslash, since fish reads those inside quotes.
enum FishCompletions {
  private static let prelude = """
    function __contracts_is
      set -l words (commandline -opc)
      test "$words[2]" = "$argv[1]"
    end

    complete -c contracts -f
    """

  static func script(for commands: [Completion]) -> String {
    let first = commands.map { "-a \($0.name) -d \($0.summary.shellQuoted)" } + Completion.loneOptions.map(rule)
    var lines = [prelude] + first.map { "complete -c contracts -n __contracts_is \($0)" }
    for command in commands {
      var rules = command.options.map(rule)
      if let operand = command.operand { rules.append(offer(operand)) }
      lines += rules.map { "complete -c contracts -n '__contracts_is \(command.name)' \($0)" }
    }
    return lines.joined(separator: "\n") + "\n"
  }

  private static func rule(for option: Option) -> String {
    var words = option.spellings.map { $0.hasPrefix("--") ? "-l \($0.dropFirst(2))" : "-s \($0.dropFirst())" }
    if let value = option.value { words += ["-r", offer(value)] }
    return (words + ["-d", option.help.shellQuoted]).joined(separator: " ")
  }

  private static func offer(_ operand: Operand) -> String {
    switch operand {
    case .path: "-F"
    case .folder: "-f -a '(__fish_complete_directories)'"
    case .choice(_, let words): "-f -a \(words.joined(separator: " ").shellQuoted)"
    case .text: "-f"
    }
  }
}
