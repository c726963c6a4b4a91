fn on_tick(msg) {
    let map = this.course_map;
    for goal in tagged(map.goal_tag) {
        this.transform.position.x = map.length * (clamp(map.racer.world_position.x / goal.world_position.x, 0, 1) - 0.5);
    }
}
