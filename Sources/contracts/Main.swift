import ContractBase
import Foundation

@main
enum Main {
  static func main() {
    // Without /proc, as in a bare chroot, Swift finds not even the command's name, and Foundation traps.
    guard !CommandLine.arguments.isEmpty else {
      Terminal().complain("error: Swift's runtime can't read /proc; mount it, as with `mount -t proc proc /proc`")
      _exit(ExitStatus.couldNotRun.rawValue)
    }
    Signals.install(forServer: CommandLine.arguments.dropFirst().first == Command.serve.name)
    // Output is unbuffered and files are closed, so there is nothing to gain from tearing the process down.
    _exit(run(CommandLine.arguments.dropFirst()).rawValue)
  }

  private static func run(_ words: ArraySlice<String>) -> ExitStatus {
    var terminal = Terminal()
    let asksForHelp = words.first == "help" || words.prefix { $0 != "--" }.contains { $0 == "--help" || $0 == "-h" }
    let name = words.first == "help" ? words.dropFirst().first : words.first
    let command = Command.all.first { $0.name == name }
    do {
      if asksForHelp || words.first == "--version" {
        try terminal.write((asksForHelp ? command?.help ?? Command.overview : "contracts \(Command.version)") + "\n")
        return .passed
      }
      guard let name else {
        terminal.complain(Command.overview)
        return .couldNotRun
      }
      guard let command else {
        throw UsageError(
          "unknown command \(name)\(Suggestions.hintOrChoices(for: name, among: Command.all.map(\.name)))")
      }
      let arguments = try Arguments(words.dropFirst(), options: command.options)
      if let folder = arguments[.directory], chdir(folder) != 0 {
        throw UsageError("--directory must be a folder, not \(folder)")
      }
      terminal = Terminal(arguments)
      // The server has a log of its own.
      if command.name != Command.serve.name { terminal.status = StatusLine(command: command.name) }
      defer { terminal.status?.end() }
      return try command.run(arguments, terminal)
    } catch let error as UsageError {
      terminal.complain(
        "error: \(error.message.printable)\nSee `contracts \(command.map { $0.name + " " } ?? "")--help`.")
    } catch {
      terminal.complain(FatalFindings(error).findings)
    }
    return .couldNotRun
  }
}
