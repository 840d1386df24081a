//! Starts the game.

fn main() -> komado::Result {
    komado_platformer::app().run(komado_platformer::start)
}
