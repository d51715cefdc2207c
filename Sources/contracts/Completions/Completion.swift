/// What may follow one first word of the command line.
struct Completion {
  let name: String
  let summary: String
  let options: [Option]
  let operand: Operand?

  static var all: [Completion] {
    let help = Option(name: "help", help: "list the options")
    let commands = Command.all.map {
      Completion(name: $0.name, summary: $0.summary, options: $0.options + [help], operand: $0.operand)
    }
    let topics = Operand.choice("COMMAND", commands.map(\.name))
    return commands + [Completion(name: "help", summary: "List a command's options", options: [], operand: topics)]
  }

  /// The flags that stand in place of a command.
  static let loneOptions = [
    Option(name: "help", help: "list the commands"), Option(name: "version", help: "print the version"),
  ]
}
