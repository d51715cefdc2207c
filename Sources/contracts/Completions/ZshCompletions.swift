import ContractBase

/// The script for zsh, which works both from a folder of `fpath` and when it is sourced.
enum ZshCompletions {
  static func script(for commands: [Completion]) -> String {
    let summaries = commands.map { "\($0.name):\($0.summary)".shellQuoted }
    let loneOptions = Completion.loneOptions.map { "--\($0.name):\($0.help)".shellQuoted }
    return """
      #compdef contracts

      _contracts() {
        if ((CURRENT == 2)); then
          local -a first=(
            \(summaries.joined(separator: "\n      "))
          )
          [[ $PREFIX = -* ]] && first=(\(loneOptions.joined(separator: " ")))
          _describe command first
          return
        fi
        shift words
        ((CURRENT--))
        case $words[1] in
      \(commands.map(branch).joined(separator: "\n"))
        esac
      }

      if [[ $funcstack[1] = _contracts ]]; then _contracts "$@"; else compdef _contracts contracts; fi

      """
  }

  private static func branch(_ command: Completion) -> String {
    var specifications = command.options.flatMap(specifications)
    if let operand = command.operand { specifications.append("*" + action(operand)) }
    let words = ["_arguments -S"] + specifications.map(\.shellQuoted)
    return "    \(command.name))\n      \(words.joined(separator: " \\\n        ")) ;;"
  }

  private static func specifications(of option: Option) -> [String] {
    option.spellings.map { spelling in
      let flag = (option.repeats ? "*" : "") + spelling
      let help = "[\(escaped(option.help))]"
      return option.value.map { "\(flag)=\(help)\(action($0))" } ?? flag + help
    }
  }

  private static func action(_ operand: Operand) -> String {
    let offer =
      switch operand {
      case .path: "_files"
      case .folder: "_files -/"
      case .choice(_, let words): "(\(words.joined(separator: " ")))"
      case .text: " "
      }
    return ":\(escaped(operand.placeholder)):\(offer)"
  }

  private static func escaped(_ text: String) -> String {
    text.map { "[]:".contains($0) ? "\\\($0)" : "\($0)" }.joined()
  }
}
