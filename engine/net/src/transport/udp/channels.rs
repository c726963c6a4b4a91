//! The reliable and the unreliable channel of one connection. Both ends use renet's client type for them.

use std::time::Duration;

use renet::{ChannelConfig, ConnectionConfig, RenetClient, SendType};

use crate::transport::link::{Delivery, MAX_UPDATE_BYTES};

const CHANNELS: [Delivery; 2] = [Delivery::Reliable, Delivery::Unreliable];
const TO_GUEST_BUFFER_BYTES: usize = MAX_UPDATE_BYTES + (8 << 20);
/// A guest sends only input, and so gets little of the host's memory.
const TO_HOST_BUFFER_BYTES: usize = 64 << 10;

pub(super) fn host_channels() -> RenetClient {
    channels(TO_GUEST_BUFFER_BYTES, TO_HOST_BUFFER_BYTES)
}

pub(super) fn guest_channels() -> RenetClient {
    channels(TO_HOST_BUFFER_BYTES, TO_GUEST_BUFFER_BYTES)
}

fn channels(send_buffer_bytes: usize, receive_buffer_bytes: usize) -> RenetClient {
    let configs = |max_memory_usage_bytes| {
        let config = |delivery: Delivery| ChannelConfig {
            channel_id: delivery as u8,
            max_memory_usage_bytes,
            send_type: match delivery {
                Delivery::Reliable => SendType::ReliableOrdered { resend_time: Duration::from_millis(250) },
                Delivery::Unreliable => SendType::Unreliable,
            },
        };
        CHANNELS.map(config).to_vec()
    };
    let mut channels = RenetClient::new(ConnectionConfig {
        available_bytes_per_tick: 60_000,
        client_channels_config: configs(send_buffer_bytes),
        server_channels_config: configs(receive_buffer_bytes),
    });
    channels.set_connected();
    channels
}

/// Takes the messages that have arrived, the reliable ones first.
pub(super) fn receive_messages(channels: &mut RenetClient) -> Vec<Vec<u8>> {
    let mut messages = Vec::new();
    for delivery in CHANNELS {
        while let Some(message) = channels.receive_message(delivery as u8) {
            messages.push(message.to_vec());
        }
    }
    messages
}
