//! Starts the game.

fn main() -> komado::Result {
    komado_shooter::app().run(komado_shooter::start)
}
