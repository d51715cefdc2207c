/// The script for bash. It keeps to version 3.2, which macOS has, and needs no `bash-completion` package.
enum BashCompletions {
  static func script(for commands: [Completion]) -> String {
    let firstWords = commands.map(\.name) + Completion.loneOptions.flatMap(\.spellings)
    return """
      _contracts_offer() {
        compopt +o default 2>/dev/null
        COMPREPLY=($(compgen -W "$1" -- "$word"))
      }

      _contracts() {
        local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]} index
        COMPREPLY=()
        if [ "$COMP_CWORD" = 1 ]; then
          _contracts_offer \(list(firstWords))
          return
        fi
        for ((index = 2; index < COMP_CWORD; index++)); do
          if [ "${COMP_WORDS[index]}" = -- ]; then return; fi
        done
        # bash makes three words of --flag=value, and before version 4, one.
        case $flag/$word in
          */=) word= ;;
          =/*) flag=${COMP_WORDS[COMP_CWORD - 2]} ;;
          */--*=*) flag=${word%%=*} word=${word#*=} ;;
        esac
        case ${COMP_WORDS[1]} in
      \(commands.map(branch).joined(separator: "\n"))
        esac
      }

      complete -o default -F _contracts contracts

      """
  }

  private static func branch(_ command: Completion) -> String {
    let values = command.options.compactMap { option in
      option.value.map { "        \(option.spellings.joined(separator: " | "))) \(offer($0)) ;;\n" }
    }
    return """
          \(command.name))
            case $flag in
      \(values.joined())        *) if [[ $word = -* ]]; then
                _contracts_offer \(list(command.options.flatMap(\.spellings)))
              else \(offer(command.operand)); fi ;;
            esac ;;
      """
  }

  /// With no reply, bash itself offers files.
  private static func offer(_ operand: Operand?) -> String {
    switch operand {
    case .path: ":"
    case .folder: "compopt +o default -o dirnames 2>/dev/null"
    case .choice(_, let words): "_contracts_offer \(list(words))"
    case .text, nil: "_contracts_offer ''"
    }
  }

  /// The words are our own commands, flags and choices, none of which has a quote.
  private static func list(_ words: [String]) -> String { "'\(words.joined(separator: " "))'" }
}
